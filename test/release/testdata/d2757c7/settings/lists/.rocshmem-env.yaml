rocm: "7.2"
target: cxx
fail-on: warning
exclude: [third_party, /docs/*.md]
allow: [suspicious, max_num_teams, "ROCSHMEM_MYTOOL_*"]
