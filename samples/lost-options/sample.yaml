title: Options that a Go callback loses
about: A yaml.Transformation adds an option that never applies.
