title: From transformations to transforms
about: One callback is only renamed, one gains a return, and one is left for you.
recipes: [transformations-to-transforms]
