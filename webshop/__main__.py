"""`python -m webshop` is `wattnext`, for callers that know the interpreter but not the PATH."""

from webshop.cli import main

if __name__ == "__main__":
    main(prog_name="wattnext")
