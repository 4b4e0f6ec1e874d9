package config

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPrivateColumnsMatchNamesAsPeopleWriteThem(t *testing.T) {
	covers := PrivateColumns{"email", "*_iban", "Date of birth", "*_ip", "téléphone", "[x"}.Matcher()
	for _, name := range []string{"email", "EMAIL", "E-mail", `"email"`, "email_2", "email2", "home_iban", "homeIban", "Home IBAN", "date_of_birth", "dateOfBirth", "dateofbirth", "last_ip", "Téléphone", "x"} {
		require.True(t, covers(name), name)
	}
	for _, name := range []string{"", "emailed_at", "iban_checked", "membership", "zip", "2", "id"} {
		require.False(t, covers(name), name)
	}
}

func TestPrivateColumnsThatCannotWorkAreRefused(t *testing.T) {
	load := func(lines string) (*Config, error) {
		path := filepath.Join(t.TempDir(), "reckon.toml")
		require.NoError(t, os.WriteFile(path, []byte("[environments.shop]\nconnection = 'sqlite:shop.db'\n"+lines), 0o600))
		return Load(path)
	}
	for lines, saying := range map[string]string{
		`private_columns = ["customers.email"]`:                           "without their tables",
		`private_columns = "email"`:                                       "a list of columns",
		`private_columns = [""]`:                                          "a list of columns",
		"private_columns = ['*mail']\nopen_columns = ['customers.Email']": "covers customers.Email, which is in open_columns",
	} {
		_, err := load(lines)
		require.ErrorContains(t, err, saying)
	}
	for lines, want := range map[string]PrivateColumns{"": nil, "private_columns = []": {}, "private_columns = ['email']": {"email"}} {
		cfg, err := load(lines)
		require.NoError(t, err)
		require.Equal(t, want, cfg.Environments["shop"].PrivateColumns)
	}
}
