package release_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func TestParse(t *testing.T) {
	for _, r := range release.All() {
		assert.Equal(t, r, parse(t, r.String()))
	}
	for text, want := range map[string]string{"6.4.3": "6.4", "7.2.1": "7.2", "7.12.0": "7.12", "rocm-7.0.2": "7.0", "Hygon": "hygon", "v7.2": "7.2", "7.13.0a20260501": "7.13"} {
		assert.Equal(t, want, parse(t, text).String())
	}
	for text, why := range map[string]string{"7.1": "may be 7.1.0 or 7.1.1", "7": "ambiguous", "7.10": "no rocSHMEM", "6.3": "no release", "7.20": "no release", "": "no release"} {
		_, err := release.Parse(text)
		assert.ErrorContains(t, err, why, text)
		assert.ErrorContains(t, err, strings.Join(release.Names(), ", "), text)
	}
}

// A release of "?" means that there is a hint, but that it settles nothing.
func TestHints(t *testing.T) {
	for text, want := range map[string]string{
		"module load gcc rocm/6.4.1":                                  "6.4",
		"ml ROCm/7.2.0":                                               "7.2",
		"FROM rocm/pytorch:rocm7.0_ubuntu22.04_py3.10":                "7.0",
		"FROM rocm/dev-ubuntu-22.04:6.4.1-complete":                   "6.4",
		"singularity exec lumi-pytorch-rocm-6.4.4-python-3.12.sif":    "6.4",
		"image: lmsysorg/sglang:v0.5.12-rocm720-mi35x":                "7.2",
		`image: "lmsysorg/sglang:v0.5.7-rocm711"`:                     "7.1.1",
		"export PATH=/opt/rocm-7.1.1/bin:$PATH":                       "7.1.1",
		"ROCM_PATH=/opt/rocm/core-7.14":                               "7.14",
		"module load rocm/7.1\nexport ROCM_PATH=/opt/rocm-7.1.0":      "7.1.0",
		"module load rocm/7.2.0\nexport ROCM_PATH=/opt/rocm-7.2.1":    "7.2",
		"srun -p test --container-image=rocm/pytorch:rocm7.0_x":       "7.0",
		"module load compilers/rocm/6.4.1":                            "6.4",
		"module load rocm-6.4.1":                                      "6.4",
		"spack load rocm@6.4.1":                                       "6.4",
		"apptainer exec pytorch_rocm6.4.1.sif":                        "6.4",
		"ROCM_VERSION=${ROCM_VERSION:-7.2.0}\nml rocm/$ROCM_VERSION":  "7.2",
		"source /opt/dtk/env.sh":                                      "hygon",
		"module load compiler/dtk/25.04":                              "hygon",
		"docker run -v /usr/local/hyhal:/x vllm:0.18-dtk26.04-py3.10": "hygon",
		"NCCL_IB_HCA=shca_0,shca_1":                                   "hygon",

		"module load rocm/7.1":                       "?",
		"module load rocm/6.2.4":                     "?",
		"module load rocm/6.4.1\nPATH=/opt/rocm-7.2": "?",
		"source /opt/dtk/env.sh /opt/rocm-6.4.1":     "?",

		"FROM rocm/pytorch:latest":          "",
		"FROM rocm/primus:v26.5":            "",
		"FROM vllm/vllm-openai-rocm:v0.7.2": "",
		"module load rocm/$VERSION":         "",
		"ml -rocm/6.4.1":                    "",
		"nightly-test-rocm720:":             "",
		"SGLANG_USE_ROCM700A=1":             "",
		"image: sglang:v1-rocm7120":         "",
	} {
		choice := release.FromHints(release.Hints(text))
		got := choice.Release.String()
		if got == "" && choice.Reason != "" {
			got = "?"
		}
		assert.Equal(t, want, got, text)
		assert.False(t, choice.Certain(), text)
	}
}

func TestFindInstalled(t *testing.T) {
	const config, header, info = "include/rocshmem/rocshmem_config.h", "include/rocshmem/rocshmem.hpp", ".info/version"
	for _, c := range []struct {
		folder            string
		files             map[string]string
		release, switches string
		basis             release.Basis
	}{
		{"rocm", map[string]string{config: "#define ROCSHMEM_VERSION \"3.4.0\"\n#define USE_RO\n/* #undef USE_SDMA */\n#define USE_GDA 1\n#define USE_IPC 0\n"}, "7.13", "USE_RO USE_GDA", release.Installed},
		{"rocm", map[string]string{config: "#define USE_GPU_IB\r\n"}, "6.4", "USE_GPU_IB", release.Installed},
		{"rocm", map[string]string{header: `constexpr char VERSION[] = "3.2.1";`, info: "7.0.2-56\n"}, "7.2", "", release.Installed},
		{"rocm", map[string]string{header: "#pragma once\n", info: "7.1.0-20\n"}, "7.1.0", "", release.Installed},
		{"rocm-7.0.1", map[string]string{header: "#pragma once\n"}, "7.0", "", release.Installed},
		{"rocm", map[string]string{info: "7.2.0\n"}, "7.2", "", release.Hinted},
		{"dtk-25.04", map[string]string{config: "#define ROCSHMEM_VERSION \"3.5.0\"\n", info: "6.4.0"}, "hygon", "", release.Hinted},
		{"rocm", map[string]string{config: "#define ROCSHMEM_VERSION \"9.9.0\"\n", info: "7.2.0"}, "", "", ""},
		{"rocm", nil, "", "", ""},
	} {
		root := filepath.Join(t.TempDir(), c.folder)
		for name, text := range c.files {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
			require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
		}
		in := release.FindInstalled(envvar.Pairs("test", []string{"ROCM_PATH=" + root}))
		assert.Equal(t, c.release, in.Release.String(), c.files)
		assert.Equal(t, c.basis, in.Basis, c.files)
		assert.Equal(t, c.switches, strings.Join(in.Switches, " "), c.files)
		assert.Equal(t, c.files != nil, in.Notice() != "", c.files)
	}
}
