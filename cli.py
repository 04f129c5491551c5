"""The `coref-nb` command, runnable from a clone."""

from coref_nb.commands.app import main

if __name__ == "__main__":
    main()
