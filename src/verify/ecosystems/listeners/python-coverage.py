"""Writes down each watched line as it first runs. A process that saw all that it ran says so as it ends."""
import atexit
import os
import sys

from _freecode_results import FOLDER, after_import, record

# Before Python 3.12 every call costs a little. Past this many, the run's speed matters more.
MAX_TRACED_CALLS = 5000000


def note(**entry):
    record("coverage-%d" % os.getpid(), **entry)


def lines_of(code):
    from dis import findlinestarts

    lines = {line for _, line in findlinestarts(code) if line}
    for inner in code.co_consts:
        if isinstance(inner, type(code)):
            lines |= lines_of(inner)
    return lines


class Watcher:
    def __init__(self):
        with open(os.path.join(FOLDER, "watched.txt"), encoding="utf-8") as listing:
            rows = [row.rstrip("\n").split(" ", 1) for row in listing]
        self.files = {os.path.normcase(os.path.realpath(file)): file for _, file in rows}
        self.names = {os.path.basename(file) for file in self.files}
        # By file, the watched lines that have not run here.
        self.waiting = {file: set(map(int, lines.split(","))) for lines, file in rows}
        self.loaded = set()
        self.known = {}
        self.calls = 0
        self.saw_all = True

    def file_of(self, code):
        name = code.co_filename
        if name not in self.known:
            self.known[name] = None
            if os.path.normcase(os.path.basename(name)) in self.names:
                self.known[name] = self.files.get(os.path.normcase(os.path.realpath(name)))
                if self.known[name] is None and "site-packages" in name:
                    note(namesake=name)
        file = self.known[name]
        if file and file not in self.loaded and code.co_name == "<module>":
            self.loaded.add(file)
            self.waiting[file] &= lines_of(code)
            note(file=file, code=sorted(self.waiting[file]))
        return file

    def ran(self, file, line):
        if line in self.waiting[file]:
            self.waiting[file].discard(line)
            note(file=file, ran=line)

    def monitor(self, monitoring):
        tool = next(free for free in (4, 3) if monitoring.get_tool(free) is None)

        def on_start(code, _offset):
            if self.file_of(code):
                monitoring.set_local_events(tool, code, monitoring.events.LINE)
            return monitoring.DISABLE

        def on_line(code, line):
            self.ran(self.file_of(code), line)
            return monitoring.DISABLE

        monitoring.use_tool_id(tool, "freecode")
        monitoring.register_callback(tool, monitoring.events.PY_START, on_start)
        monitoring.register_callback(tool, monitoring.events.LINE, on_line)
        monitoring.set_events(tool, monitoring.events.PY_START)

    def trace(self):
        known, waiting, settrace = self.known, self.waiting, sys.settrace

        def on_line(frame, event, _argument):
            if event == "line":
                self.ran(known[frame.f_code.co_filename], frame.f_lineno)
            return on_line

        def on_call(frame, _event, _argument):
            self.calls += 1
            if self.calls > MAX_TRACED_CALLS:
                return settrace(None)
            if known.get(frame.f_code.co_filename, True) is None:
                return None
            file = self.file_of(frame.f_code)
            if file and waiting[file]:
                return on_line
            if not any(waiting.values()):
                settrace(None)
            return None

        def check():
            # Another tracer, such as the project's own coverage, may have taken the place.
            self.saw_all = sys.gettrace() is on_call or not any(waiting.values())
            settrace(None)

        after_import("threading", lambda threading: threading.settrace(on_call))
        atexit.register(check)
        settrace(on_call)


def note_unseen_children(subprocess):
    """A process that is given an environment without the listener runs unseen."""
    start = subprocess.Popen._execute_child

    def start_and_note(process, arguments, executable, prepare, closes, passed, folder, env, *rest):
        is_isolated = isinstance(arguments, (list, tuple)) and any(word in ("-I", "-E", "-S") for word in arguments)
        if is_isolated or FOLDER not in str((os.environ if env is None else env).get("PYTHONPATH")):
            note(started=True)
        return start(process, arguments, executable, prepare, closes, passed, folder, env, *rest)

    subprocess.Popen._execute_child = start_and_note


def watch():
    note(started=True)
    watcher = Watcher()
    owner = os.getpid()
    # A forked process goes on with its parent's start.
    atexit.register(lambda: watcher.saw_all and os.getpid() == owner and note(ended=True))
    after_import("subprocess", note_unseen_children)
    if hasattr(sys, "monitoring"):
        watcher.monitor(sys.monitoring)
    elif sys.gettrace() is None:
        watcher.trace()
    else:
        watcher.saw_all = False
