package value

// The causes in captured environments and logs.
const (
	NextLine      Cause = "next line"      // the output of env does not show where a value ends
	WasUnresolved Cause = "was unresolved" // so a saved JSON document says
	LostByte      Cause = "lost byte"      // the value was printed as a byte that is not text
)
