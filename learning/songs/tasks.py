from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task, on_startup

from learning.songs.jobs import claimable, run_job

make_song = db_task()(run_job)


def requeue_unfinished() -> None:
    """huey forgets the task in hand when its worker dies. Queueing a job twice is harmless."""
    for job_id in claimable().order_by("pk").values_list("pk", flat=True):
        make_song(job_id)


on_startup()(requeue_unfinished)
db_periodic_task(crontab())(requeue_unfinished)
