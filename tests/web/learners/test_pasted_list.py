import pytest

from ml.types import InputError
from webapp.learners.pasted_list import read_pasted

CLEAN = "Zoë Test\tS12\tzoe@school.example\nTest, Na\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        f"Class 3B\n\nStudent name\tID\tE-mail\n{CLEAN}\t\t\nTotal\t2",
        '\ufeffName,Number,Email\r\nZoe\u0308 Test,S12,zoe@school.example\r\n"Test, Na",N/A,-',
        "No.\tName\tClass\tID\tEmail\n1\tZoë Test\t3B\tS12\tzoe@school.example\n2\tTest, Na",
        "Number;Full Name;Email\nS12;Zoë Test;zoe@school.example\n;Test, Na;",
    ],
)
def test_a_list_reads_the_same_however_it_was_pasted(text):
    assert [(each.name, each.reference, each.email) for each in read_pasted(text)] == [
        ("Zoë Test", "S12", "zoe@school.example"),
        ("Test, Na", "", ""),
    ]


@pytest.mark.parametrize(
    "text", ["Zoë Test,S12", "Zoë Test;S12", "1. Zoë Test", "12", "First name,Surname\nZoë,Test"]
)
def test_a_number_or_a_heading_never_becomes_part_of_a_name(text):
    with pytest.raises(InputError, match=r"Line 1 .* full name in one column"):
        read_pasted(text)
