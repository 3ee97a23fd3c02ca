package synclog

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Event is rs::Event of log.hpp.
type Event struct {
	Time          int64 // Unix time in nanoseconds
	Operands      [3]uint64
	Block, Thread uint32 // Block is Host for the host
	Line          uint32
	Source        uint16 // indexes Log.Sources
	Kind          Kind   // written last
}

// Host stands in Event.Block for an event of the host, whose Thread is a context.
const Host = math.MaxUint32

// EventBytes is the size of an Event.
const EventBytes = 48

// Log is what one PE has recorded.
type Log struct {
	PE      int
	Events  []Event
	Sources []string // the names of files and kernels
	Lost    uint64
	Gap     int // how many of the events came before the lost ones
	// Uncounted means that more were lost than Lost says: a fault hid the count.
	Uncounted bool
}

// Place returns where event number i goes in a buffer of n. The first half stays,
// and the second is a ring of the latest events. Kernels do the same.
func Place(i uint64, n int) int {
	earliest := uint64(n / 2)
	if i < earliest {
		return int(i)
	}
	return int(earliest + (i-earliest)%(uint64(n)-earliest))
}

// Keep orders the events by time, and drops those that a kernel did not finish
// writing. If more than n are left, it counts those in the middle as lost.
func (l *Log) Keep(n int) {
	l.Events = slices.DeleteFunc(l.Events, func(e Event) bool {
		return e.Kind == 0 || int(e.Kind) >= len(kinds) || int(e.Source) >= len(l.Sources)
	})
	slices.SortStableFunc(l.Events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
	l.Gap = min(n/2, len(l.Events))
	if over := len(l.Events) - n; over > 0 {
		l.Events, l.Lost = slices.Delete(l.Events, l.Gap, l.Gap+over), l.Lost+uint64(over)
	}
}

func (l *Log) hasGap() bool { return l.Lost > 0 || l.Uncounted }

// format is 2 only for a log with a gap. In format 1 the lost events are the last.
func (l *Log) format() int {
	if l.hasGap() {
		return 2
	}
	return 1
}

// Path returns the file of one PE: sync.log becomes sync.3.log.
func Path(setting string, pe int) string {
	ext := filepath.Ext(setting)
	return fmt.Sprintf("%s.%d%s", strings.TrimSuffix(setting, ext), pe, ext)
}

// Write writes Chrome's trace format if path ends in .json, and text otherwise.
func (l *Log) Write(w io.Writer, path string) error {
	out := bufio.NewWriter(w)
	if strings.EqualFold(filepath.Ext(path), ".json") {
		l.writeTrace(out)
		return out.Flush()
	}
	fmt.Fprintf(out, "# rocshmem synchronization log, format %d: PE %d, %d events, %s\n", l.format(), l.PE, len(l.Events), l.lost())
	for i, e := range l.Events {
		if i == l.Gap && l.hasGap() {
			fmt.Fprintf(out, "# %s here\n", l.lost())
		}
		fmt.Fprintln(out, l.line(e))
	}
	return out.Flush()
}

func (l *Log) lost() string {
	if l.Uncounted {
		return fmt.Sprintf("at least %d lost", l.Lost)
	}
	return fmt.Sprintf("%d lost", l.Lost)
}

func (l *Log) line(e Event) string {
	who := fmt.Sprintf("block=%d thread=%d", e.Block, e.Thread)
	if e.Block == Host {
		who = fmt.Sprintf("block=host thread=%d", e.Thread)
	}
	text := fmt.Sprintf("%d.%09d pe=%d %s %s %s", e.Time/1e9, e.Time%1e9, l.PE, who, e.Kind, quote.Word(l.place(e)))
	for i, name := range kinds[e.Kind].operands {
		text += " " + name + "=" + quote.Word(l.operand(e, i))
	}
	return text
}

func (l *Log) place(e Event) string { return l.Sources[e.Source] + ":" + strconv.Itoa(int(e.Line)) }

// The second operand of a wait is its comparison, plus 8 times one of these.
const (
	Unsigned = iota
	Signed
	Double
)

// Comparison returns the sign for a wait's comparison.
func Comparison(code uint64) string {
	return [...]string{"==", "!=", ">", ">=", "<", "<=", "?", "?"}[code&7]
}

// Number writes the value of a wait.
func Number(code, bits uint64) string {
	switch code >> 3 {
	case Signed:
		return strconv.FormatInt(int64(bits), 10)
	case Double:
		return fmt.Sprint(math.Float64frombits(bits))
	}
	return strconv.FormatUint(bits, 10)
}

func (l *Log) operand(e Event, i int) string {
	switch waits := e.Kind == Wait || e.Kind == WaitEnd; {
	case e.Kind == Launch && i == 0 && e.Operands[0] < uint64(len(l.Sources)):
		return l.Sources[e.Operands[0]]
	case waits && i == 1:
		return [...]string{"eq", "ne", "gt", "ge", "lt", "le", "?", "?"}[e.Operands[1]&7]
	case waits && i == 2:
		return Number(e.Operands[1], e.Operands[2])
	}
	return strconv.FormatInt(int64(e.Operands[i]), 10)
}

type traceEvent struct {
	Name  string            `json:"name"`
	Phase string            `json:"ph"`
	Time  json.Number       `json:"ts"`
	PE    int               `json:"pid"`
	Track int               `json:"tid"`
	Args  map[string]string `json:"args"`
}

// writeTrace gives each thread a track, on which waits and barriers are spans.
func (l *Log) writeTrace(out *bufio.Writer) {
	encoder, tracks := json.NewEncoder(out), map[[2]uint32]int{}
	emit := func(separator string, e traceEvent) {
		_, _ = out.WriteString(separator) // Flush reports errors
		_ = encoder.Encode(e)
	}
	fmt.Fprintf(out, `{"otherData": {"format": %d, "lost": %d, "lost_exactly": %t}, "traceEvents": [`, l.format(), l.Lost, !l.Uncounted)
	emit("\n", traceEvent{"process_name", "M", "0", l.PE, 0, map[string]string{"name": fmt.Sprintf("PE %d (%s)", l.PE, l.lost())}})
	for i, e := range l.Events {
		when := json.Number(fmt.Sprintf("%d.%03d", e.Time/1000, e.Time%1000))
		if i == l.Gap && l.hasGap() {
			emit(",", traceEvent{l.lost() + " before this", "i", when, l.PE, 0, map[string]string{}})
		}
		key := [2]uint32{e.Block, e.Thread}
		if tracks[key] == 0 {
			tracks[key] = len(tracks) + 1
			name := fmt.Sprintf("block %d, thread %d", e.Block, e.Thread)
			if e.Block == Host {
				name = fmt.Sprintf("host context %d", e.Thread)
			}
			emit(",", traceEvent{"thread_name", "M", "0", l.PE, tracks[key], map[string]string{"name": name}})
		}
		t := traceEvent{e.Kind.String(), "i", when, l.PE, tracks[key], map[string]string{"source": l.place(e)}}
		if e.Kind.begins() {
			t.Phase = "B"
		} else if e.Kind.ends() {
			t.Name, t.Phase = (e.Kind - 1).String(), "E"
		}
		for i, name := range kinds[e.Kind].operands {
			t.Args[name] = l.operand(e, i)
		}
		emit(",", t)
	}
	_, _ = out.WriteString("]}\n")
}

// Quote returns the last events, and the waits that never ended, for an error.
func (l *Log) Quote(path string) string {
	const most = 5
	text := fmt.Sprintf("\nlast events in %s (%s):", quote.Terminal(path), l.lost())
	for _, e := range l.Events[max(len(l.Events)-most, 0):] {
		text += "\n  " + l.line(e)
	}
	for _, e := range l.unended(most) {
		text += "\nnever ended:\n  " + l.line(e)
	}
	if l.hasGap() {
		text += "\nthe log is full; raise ROCSHMEM_SYNCLOG_SIZE, or narrow ROCSHMEM_SYNCLOG_EVENTS"
	}
	return text
}

// unended returns the earliest wait at each line that has any without an end. One
// lane records for its wavefront, and not always the same, so ends are counted for
// each block and line.
func (l *Log) unended(most int) []Event {
	open, unbroken := map[Event][]Event{}, l.Events
	if l.hasGap() { // the end of an earlier wait may be among the lost
		unbroken = l.Events[l.Gap:]
	}
	for _, e := range unbroken {
		key := Event{Block: e.Block, Line: e.Line, Source: e.Source, Operands: [3]uint64{e.Operands[0]}}
		if e.Kind.begins() {
			open[key] = append(open[key], e)
		} else if e.Kind.ends() && len(open[key]) > 0 {
			open[key] = open[key][1:]
		}
	}
	var all []Event
	for _, events := range open {
		all = append(all, events...)
	}
	slices.SortFunc(all, func(a, b Event) int {
		return cmp.Or(strings.Compare(l.place(a), l.place(b)), cmp.Compare(a.Time, b.Time))
	})
	all = slices.CompactFunc(all, func(a, b Event) bool { return l.place(a) == l.place(b) })
	return all[:min(len(all), most)]
}
