# What capconf expects not to pass. `--update-baseline` keeps your comments, and any `reason` that you add.

tested:
  embedding: [tree]
cases:
  - id: CAP-AT-11/follow/dangling-in/write
    surface: embedding
    backend: none
    reason: A write to a dangling link creates its target inside the root, which CAP 8.3(5) forbids.
    fails: 'append_file("l", "+more"), a link to a neighbour: true; write_file("l", "new"), a link to a neighbour: true; append_file("s/l", "+more"), a link up and across: true; write_file("s/l", "new"), a link u… #5f47b20e'
  - id: CAP-AT-11/follow/link-behind-a-link/content
    surface: embedding
    backend: none
    reason: A write to a dangling link creates its target inside the root, which CAP 8.3(5) forbids.
    fails: 'write_file("l/dangling-file", "new"), a link to a neighbour: true; append_file("s/l/dangling-file", "+more"), a link up and across: true; write_file("l/dangling-file", "new"), a chain of two links: tr… #13aacb2f'
  - id: CAP-AT-11/follow/names-that-are-not-utf8
    surface: embedding
    backend: none
    reason: A write to a dangling link creates its target inside the root, which CAP 8.3(5) forbids.
    fails: 'append_file("l", "+more"), to a folder inside: true'
  - id: CAP-AT-11/follow/sizes
    surface: embedding
    backend: none
    reason: A write to a dangling link creates its target inside the root, which CAP 8.3(5) forbids.
    fails: 'write_file("m", ""), empty writes through links: true; append_file("m", ""), empty writes through links: true'
