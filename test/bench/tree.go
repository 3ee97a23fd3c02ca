package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// repository writes files of 1 to 17 KiB, 30 to a folder. One in ten is a script, and
// one in a hundred is a script with settings.
func (b *bench) repository(files int) string {
	root := filepath.Join(b.dir, fmt.Sprint("tree", files))
	succeed(os.MkdirAll(filepath.Join(root, ".git"), 0o755))
	succeed(os.WriteFile(filepath.Join(root, ".gitignore"), []byte("*.o\n*.pyc\nbuild/\n/dist\n**/logs/*.out\n"), 0o644))
	const python = "def forward(self, hidden_states, mask=None):\n    # Route each token to its experts, in PROCESS_GROUP order.\n    return self.router(hidden_states) * RETRY_COUNT\n"
	const shell = "export NCCL_DEBUG=INFO\nsource ../common/paths.sh\nsrun python3 train.py --steps \"$STEPS\"\n"
	for i := range files {
		dir := filepath.Join(root, fmt.Sprint("package", i/900), fmt.Sprint("module", i/30))
		if i%30 == 0 {
			succeed(os.MkdirAll(dir, 0o755))
		}
		name, text := fmt.Sprint("layer", i, ".py"), strings.Repeat(python, 6+i*7%100)
		if i%100 == 0 {
			name, text = fmt.Sprint("job", i, ".sh"), script(30)
		} else if i%10 == 0 {
			name, text = fmt.Sprint("run", i, ".sh"), strings.Repeat(shell, 12)
		}
		succeed(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return root
}

// benchTree holds "check ." against a search of the same tree.
func benchTree(b *bench) {
	const files = 30_000
	tool, small, large := b.build("cmd/rocshmem-env"), b.repository(files), b.repository(10*files)
	in := func(dir string, args ...string) trial {
		return repeated(1, func() {
			cmd := command(args[0], args[1:]...)
			cmd.Dir = dir
			_ = must(cmd.Output())
		})
	}
	t := medians(7, in(small, tool, "check", "."), in(small, "rg", "-il", "shmem", "."), in(large, tool, "check", "."))
	ratio("check of 30,000 files", t[0], "rg -il shmem", t[1], 2)
	limit("its memory", b.peakMiB(tool, "check", small), "MiB", 200)
	ratio("check, a file of 300,000", t[2]/(10*files), "a file of 30,000", t[0]/files, 1.25)
	limit("its memory", b.peakMiB(tool, "check", large), "MiB", 200)
}
