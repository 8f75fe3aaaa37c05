"""`wattnext serve` in a copy of a process that has done the imports, which take two seconds."""

import multiprocessing
import os

from flask import Flask
from jinja2 import FileSystemBytecodeCache

from webshop.cli import main

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([__name__, "webshop.server", "alembic.command", "pytest"])


class Forked:
    """As much of `subprocess.Popen` as `Site.serve` uses. `templates` keeps compiled ones."""

    def __init__(self, command, *, templates, env, cwd, stdout, stderr):
        arguments = (command[1:], templates, env, cwd, stdout.name)
        self.process = _processes.Process(target=_run, args=arguments)
        self.process.start()
        self.terminate = self.process.terminate

    def poll(self):
        return self.process.exitcode

    def wait(self, seconds):
        self.process.join(seconds)
        assert self.poll() is not None, "the server did not stop"


def _run(arguments, templates, environment, folder, log):
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.chdir(folder)
    os.environ.update(environment)
    multiprocessing.set_start_method("fork", force=True)  # for the server's own workers
    Flask.jinja_options = {"bytecode_cache": FileSystemBytecodeCache(templates)}
    main(arguments)
