Row = dict[str, object]
