package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"
	kelsey "github.com/kelseyhightower/envconfig"
	seth "github.com/sethvargo/go-envconfig"

	"github.com/rocshmem-go/rocshmem/config"
)

// Every peer can read these spellings.
var eightSet = []string{
	"ROCSHMEM_HEAP_SIZE=8589934592", "ROCSHMEM_BACKEND=gda", "ROCSHMEM_MAX_NUM_CONTEXTS=64", "ROCSHMEM_DEBUG_LEVEL=WARN",
	"ROCSHMEM_HCA_LIST=mlx5_0,mlx5_1", "ROCSHMEM_BOOTSTRAP_TIMEOUT=60", "ROCSHMEM_GDA_TRAFFIC_CLASS=104", "ROCSHMEM_DISABLE_MIXED_IPC=1",
}

func environment(unrelated int) []string {
	pairs := append([]string{}, eightSet...)
	for i := range unrelated {
		pairs = append(pairs, fmt.Sprintf("UNRELATED_VARIABLE_%d=/some/ordinary/value/%d", i, i))
	}
	return pairs
}

// peerStruct has our variables as plain fields, with the tags that a peer wants.
// Each line of list is "name type default".
func peerStruct(list, tags string) reflect.Type {
	types := map[string]reflect.Type{
		"bool": reflect.TypeFor[bool](), "size": reflect.TypeFor[uint64](), "unsigned": reflect.TypeFor[uint32](),
		"signed": reflect.TypeFor[int32](), "seconds": reflect.TypeFor[int64](), "microseconds": reflect.TypeFor[uint64](),
	}
	var fields []reflect.StructField
	for line := range strings.Lines(list) {
		words := append(strings.Fields(line), "")
		typ, ok := types[words[1]]
		if !ok {
			typ = reflect.TypeFor[string]()
		}
		fields = append(fields, reflect.StructField{Name: words[0], Type: typ, Tag: reflect.StructTag(fmt.Sprintf(tags, words[0], words[2]))})
	}
	return reflect.StructOf(fields)
}

func variableList() string {
	var b strings.Builder
	for _, s := range config.Registry().Settings(config.Default()) {
		fmt.Fprintln(&b, s.Name, strings.Fields(s.Type)[0], s.Default)
	}
	return b.String()
}

func loader(name, list string) func() {
	tags, parse := `env:"%s" envDefault:"%s"`, env.Parse
	switch name {
	case "sethvargo/go-envconfig":
		tags, parse = `env:"%s,default=%s"`, func(v any) error { return seth.Process(context.Background(), v) }
	case "kelseyhightower/envconfig":
		tags, parse = `envconfig:"%s" default:"%s"`, func(v any) error { return kelsey.Process("", v) }
	}
	typ := peerStruct(list, tags) // for ours too, so that all start from the same state
	if name == "ours" {
		return func() { verify(uint64(must(config.Load()).HeapSize)) }
	}
	heap, _ := typ.FieldByName("ROCSHMEM_HEAP_SIZE")
	return func() {
		v := reflect.New(typ)
		succeed(parse(v.Interface()))
		verify(v.Elem().FieldByIndex(heap.Index).Uint())
	}
}

func verify(heap uint64) {
	if heap != 8<<30 {
		panic("the heap size was not loaded")
	}
}

func firstLoad(args []string) {
	load := loader(args[0], args[1])
	start := time.Now()
	load()
	fmt.Print(time.Since(start).Seconds())
}

func benchConfig(b *bench) {
	tool, ucx := b.buildCommand(), must(exec.LookPath("ucx_info"))
	list, self := variableList(), must(os.Executable())
	for _, unrelated := range []int{100, 1000} {
		environ := environment(unrelated)
		laterLoads(environ, list, unrelated)
		benchService(environ, unrelated)

		first := func(name string) trial {
			return func() float64 {
				cmd := command(self, "child", "first-load", name, list)
				cmd.Env = environ
				return must(strconv.ParseFloat(string(must(cmd.Output())), 64))
			}
		}
		t := medians(301, first("ours"), first("caarlos0/env"))
		ratio(fmt.Sprintf("first load, among %d", unrelated), t[0], "caarlos0/env", t[1])

		whole := func(path string, args ...string) trial {
			return repeated(1, func() {
				cmd := command(path, args...)
				cmd.Env = environ
				succeed(cmd.Run())
			})
		}
		t = medians(201, whole(tool), whole(ucx, "-c"))
		ratio(fmt.Sprintf("rocshmem-env process, among %d", unrelated), t[0], "ucx_info -c", t[1])
	}
	memory("rocshmem-env memory", b.peakMiB(tool))
}

func laterLoads(environ []string, list string, unrelated int) {
	defer setEnvironment(os.Environ())
	setEnvironment(environ)
	peers := []string{"sethvargo/go-envconfig"}
	if unrelated > 100 {
		peers = append(peers, "caarlos0/env", "kelseyhightower/envconfig")
	}
	for _, peer := range peers {
		t := medians(301, repeated(50, loader("ours", list)), repeated(50, loader(peer, list)))
		ratio(fmt.Sprintf("later load, among %d", unrelated), t[0], peer, t[1])
	}
}

func setEnvironment(pairs []string) {
	os.Clearenv()
	for name, value := range env.ToMap(pairs) {
		succeed(os.Setenv(name, value))
	}
}
