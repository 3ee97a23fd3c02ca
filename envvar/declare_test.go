package envvar_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
)

func TestASlipInATagIsRefused(t *testing.T) {
	for tag, want := range map[string]string{
		`secrets:"true"`: "did you mean secret?", `Secret:"true"`: "did you mean secret?", `secert:"1"`: "did you mean secret?",
		`oneof:"a"`: "did you mean oneOf?", `one_of:"a"`: "did you mean oneOf?", `mxa:"1"`: "did you mean max?",
		`envdefault:"a"`: "did you mean envDefault?", `env_default:"a"`: "did you mean envDefault?",
		`envSeperator:";"`: "did you mean envSeparator?", `,envDefault:"a"`: "did you mean envDefault?",
		`secret:true`: "malformed tag secret", `secret: "true"`: "malformed tag secret", `envDefault:"^\d"`: "malformed tag",
		`min:"1" min:"2"`: "min twice", `envExpand:"true"`: `write env:"NAME,expand"`,
		`deprecated:"use PORT"`: `has "use" in its tag deprecated`,
	} {
		err := refusalOf[string](`env:"V" ` + tag)
		require.ErrorIs(t, err, envvar.ErrDeclaration, tag)
		assert.ErrorContains(t, err, want, tag)
	}
}

func TestTheTagsOfOtherLibrariesPass(t *testing.T) {
	for key := range strings.FieldsSeq(`json yaml toml xml ini bson db form uri url header query mapstructure koanf
		validate binding required default description doc docs help usage example enum flag arg short long name alias
		envconfig envvar env-default env-prefix env-separator env-required mod map in bin msg note dest select secure
		minimum maximum minLength format pattern protobuf_oneof gorm conform text time sensitive mask redact options`) {
		require.NoError(t, refusalOf[string](`env:"V" `+key+`:"x"`), key)
	}
	require.NoError(t, refusalOf[string](`env:"V" secret:"true" secrets:"vault/path"`), "beside the right key")
}

func TestAPrefixMustLeadToAVariable(t *testing.T) {
	type inner struct {
		A int `env:"A"`
	}
	type onlyDefaults struct {
		A int `envDefault:"1"`
	}
	const tag = `envPrefix:"IN_"`
	for i, err := range []error{
		refusalOf[struct{ A int }](tag), refusalOf[*http.Client](tag), refusalOf[[]struct{ A int }](tag),
		refusalOf[onlyDefaults](tag), refusalOf[any](tag), refusalOf[[2]inner](tag), refusalOf[map[int]inner](tag),
		refusalOf[**inner](tag), refusalOf[string](`env:"V" ` + tag),
		declared[struct {
			inner `envPrefix:"IN_"`
			B     int `env:"B"`
		}](),
	} {
		require.ErrorIs(t, err, envvar.ErrDeclaration, i)
		assert.ErrorContains(t, err, "has the tag envPrefix, but", i)
	}
}

func TestOtherNamesFollowThePrefixes(t *testing.T) {
	type server struct {
		Port int `env:"PORT" also:"TCP ../APP_PORT ./APP_X"`
	}
	type site struct {
		HTTP server `envPrefix:"HTTP_"`
	}
	r := registry[struct {
		A    site `envPrefix:"A_"`
		B    site `envPrefix:"B_"`
		Home int  `env:"HOME" also:"/HOME"`
	}](t)
	port, _ := r.Lookup("APP_B_HTTP_PORT")
	assert.Equal(t, []string{"APP_B_HTTP_TCP", "APP_B_APP_PORT", "APP_B_HTTP_APP_X"}, port.Also)
	got, err := r.Load(pairs("APP_A_HTTP_TCP=1", "APP_B_APP_PORT=2", "HOME=3"))
	require.NoError(t, err)
	assert.Equal(t, []int{1, 2, 3}, []int{got.A.HTTP.Port, got.B.HTTP.Port, got.Home})

	for want, err := range map[string]error{
		"would get its prefix twice": declared[struct {
			A int `env:"A" also:"X_OLD"`
		}](),
		"write /A": declared[struct {
			A int `env:"A" also:"A"`
		}](),
		"more prefixes than there are": declared[struct {
			A int `env:"A" also:"../../B"`
		}](),
	} {
		assert.ErrorContains(t, err, want)
	}
}
