"""Writes down the results of unittest, and as a plugin those of pytest. PYTEST_DONT_REWRITE"""
import os
import sys
from _json import encode_basestring_ascii as quoted
from os import O_APPEND, O_CREAT, O_WRONLY, close, write
from os import open as open_descriptor

FOLDER = os.path.dirname(os.path.abspath(__file__))
# Set while a runner reports, so that its workers and the runners which its tests start do not.
RUNNER = "FREECODE_RUNNER_" + "".join(char for char in os.path.basename(FOLDER) if char.isalnum())


def record(log="results", **entry):
    """Without json and open, which a project may shadow and its tests may replace."""
    fields = (
        '"%s":%s' % (key, quoted(value) if isinstance(value, str) else str(value).lower())
        for key, value in entry.items()
        if value is not None
    )
    try:
        descriptor = open_descriptor(FOLDER + os.sep + log + ".jsonl", O_WRONLY | O_APPEND | O_CREAT)
        write(descriptor, ("{%s}\n" % ",".join(fields)).encode("ascii"))
        close(descriptor)
    except OSError:
        pass  # The runner's own count shows a failure that was lost.


def after_import(name, patch):
    """Importing the module here would slow every process, and hide a project's own module of that name."""
    from importlib.machinery import PathFinder

    class Finder:
        @staticmethod
        def find_spec(wanted, path=None, target=None):
            spec = PathFinder.find_spec(wanted, path) if wanted == name else None
            if spec and spec.origin and spec.origin.endswith(".py"):
                load = spec.loader.exec_module

                def load_and_patch(module):
                    load(module)
                    patch(module)

                spec.loader.exec_module = load_and_patch
                return spec
            return None

    if name in sys.modules:
        patch(sys.modules[name])
    else:
        sys.meta_path.insert(0, Finder)


def last_error(text):
    """The line of a traceback that says what went wrong."""
    lines = [line[1:].strip() if line.startswith("E  ") else line for line in text.splitlines()]
    errors = [line for line in lines if line.split(":")[0].endswith(("Error", "Exception")) and line[:1].isalpha()]
    return (errors or lines or [""])[-1]


def file_of(test):
    return getattr(sys.modules.get(type(test).__module__), "__file__", None)


class UnittestListener:
    def __init__(self, result):
        self.failed = set()
        for name, hear in [
            ("addSuccess", self.passed),
            ("addFailure", self.failed_with),
            ("addError", self.failed_with),
            ("addUnexpectedSuccess", self.failed_with),
            ("addSubTest", self.subtest),
        ]:
            setattr(result, name, self.beside(getattr(result, name), hear))

    @staticmethod
    def beside(original, hear):
        def both(*arguments, **named):
            hear(*arguments, *named.values())
            return original(*arguments, **named)

        return both

    def passed(self, test):
        record(test=str(test), passed=True)

    def failed_with(self, test, error=None):
        if type(test).__name__ == "_FailedTest":
            module = test._testMethodName
            file = module.replace(".", "/") + ".py"
            message = last_error(str(error[1]))
            record(broken=module.split(".")[-1], message=message, file=file if os.path.exists(file) else None)
        elif str(test) not in self.failed:
            self.failed.add(str(test))
            record(test=str(test), passed=False, file=file_of(test))

    def subtest(self, test, subtest, error):
        if error is not None:
            self.failed_with(test)
            record(test=str(subtest), passed=False, file=file_of(test), part=True)


def listen_to_unittest(module):
    run = module.TextTestRunner.run

    def run_and_listen(runner, tests):
        if RUNNER in os.environ:
            return run(runner, tests)
        make_result = runner._makeResult

        def make_heard_result():
            result = make_result()
            UnittestListener(result)
            return result

        runner._makeResult = make_heard_result
        # A run that stops at an old failure hides the new ones.
        runner.failfast = False
        os.environ[RUNNER] = "unittest"
        record(started="unittest")
        try:
            result = run(runner, tests)
        finally:
            os.environ.pop(RUNNER, None)
            del runner._makeResult
        record(ended=len({str(test) for test, _ in result.failures + result.errors}))
        return result

    module.TextTestRunner.run = run_and_listen


class PytestListener:
    def __init__(self, config):
        self.config = config
        self.failed = set()
        self.called = set()
        self.has_stopped = False

    def name_of(self, node):
        file, separator, test = self.config.cwd_relative_nodeid(node).partition("::")
        return file.replace(os.sep, "/") + separator + test

    def fail(self, node, part=""):
        name = self.name_of(node)
        if (name, part) not in self.failed:
            self.failed.add((name, part))
            record(test=(name + " " + part).strip(), passed=False, file=name.split("::")[0], part=bool(part))

    def pytest_collectreport(self, report):
        if report.failed:
            file = self.name_of(report.nodeid)
            record(broken=file, message=last_error(str(report.longrepr)), file=file)

    def pytest_runtest_logreport(self, report):
        node = report.nodeid
        is_subtest = hasattr(report, "_sub_test_description") or hasattr(report, "sub_test_description")
        if report.failed:
            self.called.discard(node)
            self.fail(node)
            if is_subtest:
                self.fail(node, (getattr(report, "_sub_test_description", None) or report.sub_test_description)())
        elif report.when == "call" and report.passed and not is_subtest:
            self.called.add(node)
        elif report.when == "teardown" and node in self.called:
            name = self.name_of(node)
            if (name, "") not in self.failed:
                record(test=name, passed=True)

    def pytest_keyboard_interrupt(self):
        self.has_stopped = True

    def pytest_internalerror(self):
        self.has_stopped = True

    def pytest_sessionstart(self):
        record(started="pytest")

    def pytest_sessionfinish(self, session):
        if not self.has_stopped:
            record(ended=min(session.testsfailed, 1))

    def pytest_unconfigure(self):
        os.environ.pop(RUNNER, None)


def pytest_configure(config):
    if RUNNER not in os.environ:
        os.environ[RUNNER] = "pytest"
        config.pluginmanager.register(PytestListener(config))
