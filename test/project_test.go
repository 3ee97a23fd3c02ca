package test

import (
	"bytes"
	"flag"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
)

var update = flag.Bool("update", false, "rewrite testdata/api.txt")

// sources returns the repository's files whose names end so.
func sources(t *testing.T, suffix string) []string {
	t.Helper()
	var files []string
	require.NoError(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, suffix) {
			files = append(files, filepath.ToSlash(path))
		}
		return err
	}))
	require.NotEmpty(t, files)
	return files
}

// A release may add lines to the record, but never change or remove one.
func TestTheExportedAPIIsAsRecorded(t *testing.T) {
	var lines []string
	for _, path := range sources(t, ".go") {
		top := strings.Split(path, "/")[1]
		if slices.Contains([]string{"internal", "cmd", "examples", "test"}, top) || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for _, decl := range file.Decls {
			for _, line := range exported(decl) {
				lines = append(lines, top+": "+line+"\n")
			}
		}
	}
	slices.Sort(lines)
	got := strings.Join(slices.Compact(lines), "")
	if *update {
		require.NoError(t, os.WriteFile("testdata/api.txt", []byte(got), 0o644))
	}
	want, err := os.ReadFile("testdata/api.txt")
	require.NoError(t, err)
	assert.Equal(t, string(want), got, "for an addition, run: go test ./test -run API -update")
}

func exported(decl ast.Decl) (lines []string) {
	if f, ok := decl.(*ast.FuncDecl); ok {
		if f.Body = nil; f.Name.IsExported() && (f.Recv == nil || ast.IsExported(strings.TrimPrefix(code(f.Recv.List[0].Type), "*"))) {
			lines = append(lines, code(f))
		}
		return lines
	}
	group, _ := decl.(*ast.GenDecl)
	for i, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			if !spec.Names[0].IsExported() {
				continue
			}
			if group.Tok == token.VAR {
				spec.Values = nil
			}
			line := group.Tok.String() + " " + code(spec)
			if group.Tok == token.CONST && spec.Values == nil { // its place is its value
				line += " after " + group.Specs[i-1].(*ast.ValueSpec).Names[0].Name
			}
			lines = append(lines, line)
		case *ast.TypeSpec:
			if spec.Name.IsExported() {
				lines = append(lines, typeLines(spec)...)
			}
		}
	}
	return lines
}

func typeLines(spec *ast.TypeSpec) (lines []string) {
	if s, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range s.Fields.List {
			for _, name := range field.Names {
				if name.IsExported() {
					lines = append(lines, "field "+spec.Name.Name+"."+name.Name+" "+code(field.Type))
				}
			}
			if field.Names == nil && ast.IsExported(code(field.Type)) {
				lines = append(lines, "field "+spec.Name.Name+" embeds "+code(field.Type))
			}
		}
		spec.Type = ast.NewIdent("struct")
	}
	return append(lines, "type "+code(spec))
}

func code(node ast.Node) string {
	var b bytes.Buffer
	_ = printer.Fprint(&b, token.NewFileSet(), node) // a buffer takes everything
	return strings.Join(strings.Fields(b.String()), " ")
}

// proofs names, for each variable that the runtime acts on, a test in which
// changing it changes what happens.
var proofs = map[string]string{
	"UNIQUEID_WITH_MPI":         "TestUnderMPI",
	"DEBUG_LEVEL":               "TestDebugLevelDrivesTheLogs",
	"HEAP_SIZE":                 "TestLimitsFollowTheirSettings",
	"BACKEND":                   "TestMaxNumContextsLimitsEachBackend",
	"MAX_NUM_CONTEXTS":          "TestMaxNumContextsLimitsEachBackend",
	"MAX_NUM_HOST_CONTEXTS":     "TestLimitsFollowTheirSettings",
	"MAX_NUM_TEAMS":             "TestLimitsFollowTheirSettings",
	"MAX_WF_BUFFERS":            "TestTheBackendAndItsPathsFollowTheSettings",
	"USE_IB_HCA":                "TestRDMASettingsChooseTheNIC",
	"HCA_LIST":                  "TestRDMASettingsChooseTheNIC",
	"DISABLE_MIXED_IPC":         "TestTheBackendAndItsPathsFollowTheSettings",
	"WAIT_TIMEOUT":              "TestAMissingPEIsNamed",
	"BOOTSTRAP_TIMEOUT":         "TestARankThatNeverStarts",
	"BOOTSTRAP_HOSTID":          "TestHostID",
	"BOOTSTRAP_SOCKET_FAMILY":   "TestSocketFamily",
	"BOOTSTRAP_SOCKET_IFNAME":   "TestSocketIfname",
	"RO_PROGRESS_DELAY":         "TestProgressDelaySetsTheRateOfPolls",
	"RO_NET_CPU_QUEUE":          "TestTheBackendAndItsPathsFollowTheSettings",
	"GDA_PROVIDER":              "TestRDMASettingsChooseTheNIC",
	"GDA_ALTERNATE_QP_PORTS":    "TestContextsAlternateBetweenActivePorts",
	"GDA_TRAFFIC_CLASS":         "TestRDMADepthAndTrafficClassReachTheDevice",
	"GDA_PCIE_RELAXED_ORDERING": "TestOnlyTheHeapIsRelaxed",
	"GDA_SQ_SIZE":               "TestRDMADepthAndTrafficClassReachTheDevice",
	"HIP_PLATFORM":              "TestPlatformIsChosen",
	"HIP_SYNC_CHECK":            "TestAKernelThatFaults",
	"SYNCLOG_FILE":              "TestTheLogAsATrace",
	"SYNCLOG_EVENTS":            "TestTheLogKeepsTheEarliest",
	"SYNCLOG_SIZE":              "TestTheLogKeepsTheEarliest",
}

func TestEachSettingOfTheRuntimeHasATest(t *testing.T) {
	var tests strings.Builder
	for _, path := range sources(t, "_test.go") {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		tests.Write(text)
	}
	for _, s := range config.Registry().Settings(config.Default()) {
		proof, has := proofs[strings.TrimPrefix(s.Name, "ROCSHMEM_")]
		assert.Equal(t, s.Tag.Get("readBy") != "cxx", has && strings.Contains(tests.String(), "\nfunc "+proof+"("), s.Name)
	}
}
