"""The `backline` command in a forked process, which spares each run the time of its imports."""

import os

from sqlalchemy.orm import configure_mappers

import backline.workflow.summary  # noqa: F401
from backline.cli.main import main
from backline.github.transport import certificates

configure_mappers()
certificates()


def run(arguments, environment, folder):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for number, name in ((1, "stdout"), (2, "stderr")):
        os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT), number)
    main(arguments)
