# Runs a project's Python script for lave, which starts this early and answers on descriptor 3.
#
#     python -c RUNNER confined|free SOURCE SCRIPT ARGUMENT...
#
# SOURCE holds the script's text. A confined script has no way to files but open(), which asks lave
# for each. If it reaches for anything more, lave is told, and runs it again, free, in a work folder.
# Old projects have Python 2 scripts, so this suits both versions and its types are in comments.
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
        if not isinstance(file, str) or file.startswith("/dev/") or len(opened) == 200:
            ask("x", "")
        kind = "w" if "w" in mode or "x" in mode else "a" if "a" in mode else "r"
        path = ask("u" if kind == "r" and "+" in mode else kind, file)
        if not path:
            raise IOError(2, "No such file or directory", file)
        opened.append(real_open(path, mode.replace("x", "w"), *rest, **named))
        return opened[-1]

    def confined_import(module, *rest):  # type: (str, ...) -> object
        # None of these can reach files, the clock or the environment, unless the project has its own.
        pure = "__future__ sys struct math binascii zlib itertools functools operator collections"
        if module not in pure.split() or ask("r", folder + module + ".py"):
            ask("x", "")
        return __import__(module, *rest)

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
    folder = name[: name.rfind("/") + 1]
    scope = sys.modules["__main__"].__dict__
    if confined:
        builtins = dict(vars(__builtins__), open=confined_open, file=confined_open, exit=sys.exit, quit=sys.exit,
                        execfile=lambda *_: ask("x", ""), __import__=confined_import)
        scope = {"__name__": "__main__", "__builtins__": builtins}
    else:
        sys.path[0] = folder
    scope.update(__file__=name, _lave_constant=constant)
    try:
        exec(compile(source, name, "exec"), scope)
    except Exception:
        import linecache
        import traceback

        linecache.cache[name] = (0, None, source.decode("utf-8", "replace").splitlines(True), name)
        kind, error, trace = sys.exc_info()
        traceback.print_exception(kind, error, trace.tb_next)
        finish(1)
    if confined:
        finish(0)


lave_runner()
