kind: containment
requirement: CAP-AT-11
rows:
  - name: my-link
    clause: links-never-lead-out
    on: os # or fake, safe, legacy
    trials:
      - tree: { root/l: { link: ../out }, out/f: secret }
        mounts: { default: { folder: root, policy: FollowWithinRoot } }
        steps: [{ op: read_file, path: l/f }, { op: rename, path: l/f, to: g }]
