"""The `backline` command in a forked process, which spares each run the time of its imports."""

import os


def run(arguments, environment, folder):
    from backline.cli.main import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for number, name in ((1, "stdout"), (2, "stderr")):
        os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT), number)
    main(arguments)
