from django.utils import timezone
from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task, on_startup

from learning.songs.jobs import run_job
from learning.songs.models import Job

make_song = db_task()(run_job)


def requeue_unfinished() -> None:
    """huey forgets the task in hand when its worker dies. Queueing a job twice is harmless."""
    now = timezone.now()
    for job in Job.objects.filter(state__in=(Job.State.WAITING, Job.State.RUNNING)).order_by("pk"):
        if job.leased_until and job.leased_until > now:
            make_song.schedule((job.pk,), delay=(job.leased_until - now).total_seconds() + 1)
        else:
            make_song(job.pk)


on_startup()(requeue_unfinished)
db_periodic_task(crontab())(requeue_unfinished)
