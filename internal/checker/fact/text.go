package fact

// The gaps that the scanner and the pipeline find.
const (
	BareName   GapKind = "bare name"   // the mention Name is in no known shape, so it may set that variable
	EmptyFile  GapKind = "empty file"  // the source has no text, as a failed capture would leave it
	NoPrintout GapKind = "no printout" // a log lacks one, as Subject says
)

// The barriers that the pipeline finds.
const (
	Unfollowed   BarrierKind = "unfollowed"    // no reader has seen where the value goes
	MakeVariable BarrierKind = "make variable" // make exports a variable only when it is told to
	RecipeLine   BarrierKind = "recipe line"   // each line of a recipe has a shell of its own
)
