"""`python -m annotator` is the `tlinker` command."""

from annotator.cli.main import main

if __name__ == "__main__":
    main()
