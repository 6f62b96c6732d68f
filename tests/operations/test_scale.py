from webapp.benchmarks.pages.clinic import Size, make_clinic
from webapp.benchmarks.pages.pages import query_counts


def test_a_larger_clinics_pages_make_no_more_queries(db):
    few = query_counts(make_clinic(Size(patients=10, referrals=2, members=1)))
    many = query_counts(make_clinic(Size(patients=40, referrals=12, members=3)))
    assert {page: (few[page], count) for page, count in many.items() if count > few[page]} == {}
