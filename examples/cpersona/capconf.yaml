# In this folder: python3 -m venv .venv && .venv/bin/pip install -r requirements.txt && npx capconf
baseline: capconf-baseline.yaml
acl:
  command: .venv/bin/python -m cpersona
  # Adds the tool organize_folders.
  env: { CPERSONA_DECLARED_FOLDERS: "true" }
