//go:build linux

package hip

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// An Error is a call that failed.
type Error struct {
	Call string // the vendor's function, or else the method of this package
	Name string // the vendor's name for Code; HIP's, if no vendor was called
	Code int
	File string // with Line, the innermost caller outside this module's libraries
	Line int
	Rank int
	// Detail says more: a compiler's log, or the kernel and thread that faulted.
	Detail string

	cause error
}

// Unwrap returns the cause of an error that came from no device, such as a cancellation.
func (e *Error) Unwrap() error { return e.cause }

func (e *Error) Error() string {
	text := fmt.Sprintf("rank %d: %s: %s (%d)", e.Rank, e.Call, e.Name, e.Code)
	if e.File != "" {
		text = fmt.Sprintf("%s:%d: %s", e.File, e.Line, text)
	}
	if e.Detail != "" {
		text += ": " + e.Detail
	}
	return text
}

// HIP's codes, for the errors that come from no vendor's library.
const (
	invalidValue         = 1
	outOfMemory          = 2
	invalidConfiguration = 9
	noDevice             = 100
	invalidHandle        = 400
	notFound             = 500
	illegalAddress       = 700
	launchOutOfResources = 701
	assertion            = 710
	launchFailure        = 719
	notSupported         = 801
	unknown              = 999
)

var codeNames = map[int]string{
	invalidValue:         "hipErrorInvalidValue",
	outOfMemory:          "hipErrorOutOfMemory",
	invalidConfiguration: "hipErrorInvalidConfiguration",
	noDevice:             "hipErrorNoDevice",
	invalidHandle:        "hipErrorInvalidHandle",
	notFound:             "hipErrorNotFound",
	illegalAddress:       "hipErrorIllegalAddress",
	launchOutOfResources: "hipErrorLaunchOutOfResources",
	assertion:            "hipErrorAssert",
	launchFailure:        "hipErrorLaunchFailure",
	notSupported:         "hipErrorNotSupported",
	unknown:              "hipErrorUnknown",
}

// failure makes an error for check to complete.
func failure(code int, format string, args ...any) error {
	return &Error{Name: codeNames[code], Code: code, Detail: fmt.Sprintf(format, args...)}
}

// check is the one error check: the outcome of every call and launch passes
// through it on its way to the user.
func (d *Device) check(method string, err error) error {
	if err == nil {
		return nil
	}
	causes := flatten(err)
	e := describe(causes[0], method)
	for _, other := range causes[1:] {
		o := describe(other, method)
		e.Detail += fmt.Sprintf("; also %s: %s (%d): %s", o.Call, o.Name, o.Code, o.Detail)
	}
	if d != nil {
		e.Rank = d.options.Rank
	}
	e.File, e.Line = userLine()
	return &e
}

// flatten takes apart what errors.Join made.
func flatten(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, flatten(part)...)
	}
	return all
}

func describe(err error, method string) Error {
	e := Error{Name: codeNames[unknown], Code: unknown, Detail: err.Error(), cause: err}
	if cause, ok := errors.AsType[*Error](err); ok {
		e = *cause
	} else if cause, ok := errors.AsType[*rtc.Error](err); ok {
		e = Error{Call: cause.Call, Name: cause.Name, Code: cause.Code, Detail: cause.Log}
	}
	if e.Call == "" {
		e.Call = method
	}
	return e
}

// unmade is the error of a method that is called on nil, or on a zero value.
func unmade(method, what, maker string) error {
	return (*Device)(nil).check(method, failure(invalidHandle, "the %s is nil, or did not come from %s", what, maker))
}

// userLine returns the innermost caller outside this module's libraries. There is
// none on a goroutine that one of them started.
func userLine() (file string, line int) {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if isUser(frame) {
			return frame.File, frame.Line
		}
	}
	return "", 0
}

func isUser(frame runtime.Frame) bool {
	if strings.HasSuffix(frame.File, "_test.go") {
		return true
	}
	module := strings.TrimSuffix(reflect.TypeFor[Error]().PkgPath(), "hip")
	for _, library := range []string{
		module + "hip", module + "shmem", module + "bootstrap", module + "internal", "runtime", "sync",
	} {
		if strings.HasPrefix(frame.Function, library+".") || strings.HasPrefix(frame.Function, library+"/") {
			return false
		}
	}
	return true
}
