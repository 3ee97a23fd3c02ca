package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// samples copies the Go distribution's own sources, as real files of every size and kind.
func (b *bench) samples() []string {
	root := filepath.Join(b.dir, "samples")
	succeed(os.CopyFS(root, os.DirFS(filepath.Join(strings.TrimSpace(string(must(command("go", "env", "GOROOT").Output()))), "src"))))
	var names []string
	succeed(filepath.WalkDir(root, func(name string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() && !strings.HasPrefix(e.Name(), ".") {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// repository makes a tree of the samples, 30 to a folder. As in public repositories of
// GPU jobs, one file in 20 is a script, and one in 300 a script with settings.
func (b *bench) repository(files int, samples []string) string {
	root := filepath.Join(b.dir, fmt.Sprint("tree", files))
	succeed(os.MkdirAll(filepath.Join(root, ".git"), 0o755))
	succeed(os.WriteFile(filepath.Join(root, ".gitignore"), []byte("*.o\n*.pyc\nbuild/\n/dist\n**/logs/*.out\n"), 0o644))
	const shell = "export NCCL_DEBUG=INFO\nsource ../common/paths.sh\nsrun python3 train.py --steps \"$STEPS\"\n"
	for i := range files {
		dir := filepath.Join(root, fmt.Sprint("package", i/900), fmt.Sprint("module", i/30))
		if i%30 == 0 {
			succeed(os.MkdirAll(dir, 0o755))
		}
		switch sample := samples[i%len(samples)]; {
		case i%300 == 0:
			succeed(os.WriteFile(filepath.Join(dir, fmt.Sprint("job", i, ".sh")), []byte(script(30)), 0o644))
		case i%20 == 0:
			succeed(os.WriteFile(filepath.Join(dir, fmt.Sprint("run", i, ".sh")), []byte(strings.Repeat(shell, 12)), 0o644))
		default:
			succeed(os.Link(sample, filepath.Join(dir, fmt.Sprint(i, filepath.Base(sample)))))
		}
	}
	return root
}

// benchTree holds "check ." against a search of the same tree.
func benchTree(b *bench) {
	const files = 30_000
	tool, samples := b.buildCommand(), b.samples()
	small, large := b.repository(files, samples), b.repository(10*files, samples)
	in := func(dir string, args ...string) trial {
		return func() float64 {
			cmd := command(args[0], args[1:]...)
			cmd.Dir = dir
			_ = must(cmd.Output())
			return cpuTime(cmd)
		}
	}
	// The large tree has turns of its own: whatever followed it would find the caches cold.
	t := medians(21, in(small, tool, "check", "."), in(small, "rg", "-il", "shmem", "."))
	t = append(t, medians(5, in(large, tool, "check", "."))...)
	ratio("check of 30,000 files", t[0], "rg -il shmem", t[1])
	memory("its memory", b.peakMiB(tool, "check", small))
	ratio("check, a file of 300,000", t[2]/(10*files), "a file of 30,000", t[0]/files)
	memory("its memory", b.peakMiB(tool, "check", large))
}
