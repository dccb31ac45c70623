import signal


def main() -> None:
    # Until the commands are imported there is nothing to clear up, and no need for a traceback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from .cli import app
    from .cli.running import run

    run(app)


if __name__ == "__main__":
    main()
