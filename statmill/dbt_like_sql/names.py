"""Names of tables and columns, as SQL takes them whatever they hold."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
