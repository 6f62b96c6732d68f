"""The function that makes one attempt at each kind of job."""

from collections.abc import Callable
from pathlib import Path

from webapp.analysis.models import Job
from webapp.jobs.lifecycle import Claim
from webapp.jobs.models import BaseJob
from webapp.learners.models import GradingJob
from webapp.live.models import LiveJob
from webapp.training.models import TrainingJob
from webapp.video.models import VideoJob
from workers import analysis, grading, live, training, video
from workers.messages import Run

# Each gets the claim, a temporary folder and the model process, and ends in `lifecycle.finish`.
ATTEMPTS: dict[type[BaseJob], Callable[[Claim, Path, Run], None]] = {
    Job: analysis.attempt,
    GradingJob: grading.attempt,
    LiveJob: live.attempt,
    TrainingJob: training.attempt,
    VideoJob: video.attempt,
}
