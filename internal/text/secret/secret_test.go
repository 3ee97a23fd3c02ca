package secret_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

func TestNames(t *testing.T) {
	for name := range strings.FieldsSeq(`PGPASSWORD DB_PWD HMAC_KEY API_KEYS SECRET_KEY_BASE DB_PASSWORD_RO OPENAI_API_KEY_2 TOKEN2
		SESSION_COOKIE NPM_AUTH --api-key clientSecret TOKENIZER_TOKEN TOKENS_B`) {
		assert.True(t, secret.IsName(name), name)
		assert.True(t, secret.MayBeName(name), name)
	}
	for name := range strings.FieldsSeq(`BYPASS TOKENIZER_CACHE TOKEN_URL SECRET_PROVIDER AWS_ACCESS_KEY_ID COOKIE_SAMESITE AUTH_USER MONKEY`) {
		assert.False(t, secret.IsName(name), name)
	}
	assert.True(t, secret.MayBeName("SENTRY_DSN"))
	assert.False(t, secret.MayBeName("HSA_XNACK"))
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"me:hunter2@db":                         "me:xxxxx@db",
		"me:hunter2@db.example:5432/shop":       "me:xxxxx@db.example:5432/shop",
		`{"user":"me","password":"hun\"ter 2"}`: `{"user":"me","password":xxxxx}`,
		`{"db": {"apiKey": "hunter2"}, "n": 1}`: `{"db": {"apiKey": xxxxx}, "n": 1}`,
		"DSN=a;UID=me;PWD=hunter2":              "DSN=a;UID=me;PWD=xxxxx",
		"user:me,token:hunter2":                 "user:me,token:xxxxx",
		"Authorization: Basic aHVudGVyMg==":     "Authorization: xxxxx",
		"host=db password='a token=b' port=1":   "host=db password=xxxxx port=1",

		"-Xmx1g -Ddb.password=hunter2 -Da.b=1": "-Xmx1g -Ddb.password=xxxxx -Da.b=1",
		"{'api.key': 'hunter2'}":               "{'api.key': xxxxx}",
		"a=1\npassword=hunter2":                "a=1\npassword=xxxxx",
		"-v --password hun;ter2 --port 1":      "-v --password xxxxx --port 1",
		"--no-token --db.password 'hun ter2'":  "--no-token --db.password xxxxx",
		"--auth Bearer hunter2":                "--auth xxxxx",
		"--token,hunter2":                      "--token,xxxxx",
		`["--api-key", "hunter2", "-v"]`:       `["--api-key", xxxxx, "-v"]`,

		"https://a.example/b?sv=1&sig=hunter2%3D&sp=r":             "https://a.example/b?sv=1&sig=xxxxx&sp=r",
		"https://a.example/b?X-Amz-Signature=hunter2":              "https://a.example/b?X-Amz-Signature=xxxxx",
		"https://hooks.example/services/T0/hunter2hunter2hunter2":  "https://hooks.example/xxxxx",
		"https://a.example/webhooks/1/hunter2-hunter2_hunter2?a=1": "https://a.example/webhooks/xxxxx?a=1",
		"https://me:hook/hunter2hunter2hunter2@a.example":          "https://me:xxxxx@a.example",
	} {
		assert.Equal(t, want, secret.Redact(text))
	}
	for _, text := range []string{
		"db:5432", "me@example.org", "shop:1.2@sha256:0a1b2c", "https://example.org/token?type=a", "a:1,b:2", "secret.example.org:443",
		"-Ddb.password.file=/run/a", "--token-file /run/a", "my-token expires", "https://a.example/hooks/build?signal=1",
	} {
		assert.Equal(t, text, secret.Redact(text))
	}
}

func TestFind(t *testing.T) {
	for _, code := range []string{
		"SESSION_COOKIE=hunter2", "GITHUB_TOKEN_RO: hunter2", "./app --api-key hunter2", "git clone https://0123456789abcdef0123@host/a",
		"login -p hf_" + strings.Repeat("a", 30), `os.environ["DB_PASS"] = "hunter2"`, "TOKEN=1234567abc", "PASSWORD=1234567",
		"API_TOKEN=12345678", "./app --token 12345678",
		"ENV WANDB_API_KEY hunter2", "docker login -u me -p hunter2", "sshpass -p hunter2 ssh a", "curl -u me:hunter2 host",
		"curl https://hooks.example/services/T0/hunter2hunter2hunter2",
		"HF_TOKEN_2=12345678", "wandb login " + strings.Repeat("0a", 20),
	} {
		assert.NotEmpty(t, secret.Find(code), code)
	}
	for _, code := range []string{
		"HF_TOKEN=$FROM_VAULT", "git clone ssh://git@host/a", "TOKEN_FILE=/run/token", "the token expires",
		"Qwen2ForSequenceClassification", "MAX_TOKEN_LEN=131072", "ssh login-1 srun -p compute", "sbatch -p compute job.sh", "docker run -u 1000:100000 app",
		"MAX_TOKENS=1000000", "--max-tokens 1000000", "docker run app@sha256:" + strings.Repeat("0a", 32),
	} {
		assert.Empty(t, secret.Find(code), code)
	}
}

func TestMayHold(t *testing.T) {
	for _, line := range []string{
		"echo x | sudo -S true", "echo x | docker login --password-stdin", "SSHPASS=x", "http_proxy=bob:x@host:3128",
		`password: str = "x"`, "export GH_PAT=x", "  - value: x", "HF_TOKEN=$T login --token x",
	} {
		assert.True(t, secret.MayHold(line), line)
	}
	for _, line := range []string{
		"export HF_TOKEN=${FROM_VAULT}", `./app --token "$T" --tokenizer a`, "export PATH=/opt/bin", "echo done | tee log",
		"image: app:1@sha256:0a0a", "MAX_TOKENS=1000000", "ssh me@host", "    pass",
	} {
		assert.False(t, secret.MayHold(line), line)
	}
}
