name: cap-std
build: cargo build --quiet
handle:
  command: target/debug/cap-std-handle
  cwd: .
  policies: [FollowWithinRoot]
