title: From yaml.ConfigFile to yaml.v2
about: Every child's URN changes, so the rewrite brings an alias for each.
recipes: [yaml-to-v2]
