name: os.Root
build: go build -buildvcs=false
handle:
  command: ./go-root-handle
  cwd: .
  policies: [FollowWithinRoot]
