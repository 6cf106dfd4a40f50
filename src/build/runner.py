# Runs a project's Python script for lave, which starts this early and answers on descriptor 3.
#
#     python -c RUNNER confined|free SOURCE SCRIPT ARGUMENT...
#
# SOURCE holds the script's text. A confined script has no way to files but open(), so each file is
# asked of lave, and no work folder is needed. Old projects have Python 2 scripts, so this suits both
# versions and its types are in comments.
import posix
import sys


def lave_runner():  # type: () -> None
    def ask(kind, text):  # type: (str, str) -> str
        message = kind + text + "\0"
        if str is not bytes:
            message = message.encode(sys.getfilesystemencoding(), "surrogateescape")
        posix.write(3, message)
        answer = posix.read(3, 4096)
        if not answer:
            posix._exit(1)
        return answer[:-1].decode()

    def constant(index):  # type: (int) -> int
        if index not in constants:
            constants[index] = int(ask("c", str(index)))
        return constants[index]

    def confined_open(file, mode="r", *rest, **named):  # type: (str, str, ...) -> object
        if isinstance(file, int):
            return real_open(file, mode, *rest, **named)
        kind = "w" if "w" in mode or "x" in mode else "a" if "a" in mode else "r"
        path = ask("u" if kind == "r" and "+" in mode else kind, file)
        if not path:
            raise IOError(2, "No such file or directory", file)
        opened.append(real_open(path, mode.replace("x", "w"), *rest, **named))
        return opened[-1]

    def finish(status):  # type: (int) -> None
        for file in opened:
            file.close()
        sys.stdout.flush()
        sys.stderr.flush()
        # Tidying up the interpreter would take as long as a small script does.
        posix._exit(status)

    constants, opened, real_open = {}, [], open
    confined = sys.argv[1] == "confined"
    with open(sys.argv[2], "rb") as file:
        source = file.read()
    del sys.argv[:3]
    name = sys.argv[0]
    sys.path[0] = name.rpartition("/")[0]
    scope = sys.modules["__main__"].__dict__
    scope.update(__file__=name, _lave_constant=constant)
    if confined:
        scope.update(open=confined_open, exit=sys.exit, quit=sys.exit)
    try:
        exec(compile(source, name, "exec"), scope)
    except Exception:
        import traceback

        kind, error, trace = sys.exc_info()
        traceback.print_exception(kind, error, trace.tb_next)
        finish(1)
    if confined:
        finish(0)


lave_runner()
