package language

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOf(t *testing.T) {
	for _, c := range []struct {
		file, text string
		form       Form
		kind       Kind
	}{
		{"run", "#!/usr/bin/env python3.12\n", Python, Definition},
		{"run", "#!/usr/bin/env -S uv run --script\n", Python, Definition},
		{"run", "#!/usr/bin/perl\n", Text, Definition},
		{"run", "#!/usr/bin/awk -f\nA=1\n", Text, Unknown},
		{"a.job", "# the job\n#SBATCH -N 2\n", Shell, Definition},
		{"1.0", "#%Module\nsetenv A 1\n", Text, Definition},
		{"build-dockerfile.sh", "A=1\n", Shell, Definition},
		{"gpu.Dockerfile", "", Dockerfile, Definition},
		{"Dockerfile.gpu", "", Dockerfile, Definition},
		{"Dockerfile.hip", "", Dockerfile, Definition},
		{"dockerfile.py", "", Python, Definition},
		{"Procfile", "web: A=1 ./app\n", Text, Definition},
		{"Dockerfile.md", "", Text, Document},
		{"Makefile", "export A=1\n", Text, Definition},
		{"CMakeLists.txt", "A=1\n", Text, Definition},
		{"n.ipynb", "{}", Text, Notebook},
		{".env.local", "export A = 1\nB=two words\n", Dotenv, Definition},
		{"site.env", "export A=$((1 << 30))\n", Shell, Definition},
		{"site.env", "if true; then\nA=1\nfi\n", Shell, Definition},
		{"pod.json", `{"containers": []}`, YAML, Definition},
		{"saved.yaml", "kind: Pod\nstatus:\n  phase: Running\n", YAML, Unknown},

		{"job.sh.in", "export A=@A@\n", Text, Definition},
		{"job.sbatch.j2", "#!/bin/sh\nexport A={{ a }}\n", Text, Definition},
		{"job.template.sh", "export A=@A@\n", Text, Definition},
		{".env.template", "A=1\n", Dotenv, Definition},

		{"job.sh.o12", "#!/bin/bash\n", Shell, Record},
		{"log.txt", "#!/bin/bash\n", Shell, Unknown},
		{"train.log.2026-01-01", "step 1\n", Text, Record},
		{"Makefile.log", "A=1\n", Dotenv, Record},
		{"job.sh.2026-01-01", "#!/bin/bash\n", Shell, Record},
		{"values.yaml.1", "env:\n  A: 1\n", YAML, Record},
		{"Dockerfile.hip.6", "", Dockerfile, Definition},
		{"job.sh~", "./app\n", Shell, Record},

		{"x", "# c\nA = 1\nB=\"a b\"\nC=a, b\n", Dotenv, Unknown},
		{"x", "A=1 ./app\n", Shell, Unknown},
		{"x", "A=1\r\nsrun ./app\r\n", Shell, Unknown},
		{"x", "export A=1\n", Shell, Unknown},
		{"x", "# c\nARG V=1\nFROM a\n", Dockerfile, Unknown},
		{"x", "from os import environ\n", Python, Unknown},
		{"x", "---\nkind: Pod\n", YAML, Unknown},
		{"x", "{\r\n  \"kind\": \"Pod\"\r\n}\r\n", YAML, Unknown},
		{"x", "export A := 1\n", Text, Unknown},
		{"x", "[env]\nA = 1\n", Text, Unknown},
		{"notes", "Run it twice.\n", Text, Unknown},
		{"notes", "Run it twice,\nif you can.\n", Text, Unknown},
	} {
		l := Of(c.file, c.text)
		assert.Equal(t, c.form, l.Form, c)
		assert.Equal(t, c.kind, l.Kind, c)
	}
}

func TestKindAt(t *testing.T) {
	for file, want := range map[string]Kind{
		"test_job.py": Test, "job_test.go": Test, "tests/a/job.py": Test, "testdata/a.env": Test, "a.bats": Test,
		"latest/contest.py": Definition, "rccl-tests/test.sbatch": Definition, "testdata/a.log": Record,
	} {
		assert.Equal(t, want, Named(file).KindAt(file), file)
	}
}

func TestNoExtensionIsInTwoRows(t *testing.T) {
	for _, l := range table {
		for _, extension := range l.extensions {
			assert.Same(t, l, byExtension("a."+extension), extension)
		}
	}
}
