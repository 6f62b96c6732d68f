from uuid import UUID

from tests.server import wait_until


def job(server, sample):
    """The job's status, attempt and tries, and the number of the sample's drafts."""
    (row,) = server.query(
        "SELECT status, attempt, tries,"
        " (SELECT count(*) FROM analysis_draft d WHERE d.sample_id = j.sample_id)"
        " FROM analysis_job j WHERE sample_id = ?",
        UUID(sample.split("/")[-2]).hex,
    )
    return row


def get_stuck(server, visitor):
    """A sample in mid-analysis, which stays so because its model process is suspended."""
    visitor.page_once_ended(visitor.add_transcript())
    server.model_process.suspend()
    sample = visitor.add_transcript()
    # A stage is noted only once the request has been sent to the model process.
    asked = "SELECT 1 FROM analysis_job WHERE status = 'running' AND stage != ''"
    wait_until(lambda: server.query(asked))
    return sample


def has_one_draft(server, visitor, sample):
    page = visitor.page_once_ended(sample)
    status, _, _, drafts = job(server, sample)
    return "Unreviewed draft" in page and (status, drafts) == ("done", 1)
