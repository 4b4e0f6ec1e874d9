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
		`private_columns = ["@personnel"]`:                                "The groups are",
		`private_columns = [""]`:                                          "a list of columns",
		"private_columns = ['*mail']\nopen_columns = ['customers.Email']": "covers customers.Email, which is in open_columns",
	} {
		_, err := load(lines)
		require.ErrorContains(t, err, saying)
	}
	for lines, want := range map[string]PrivateColumns{
		"": {Personal, Secret}, "private_columns = []": {Secret}, "private_columns = ['email']": {"email", Secret},
		"private_columns = ['@personal']\nopen_columns = ['stores.address']": {Personal, Secret},
	} {
		cfg, err := load(lines)
		require.NoError(t, err)
		require.Equal(t, want, cfg.Environments["shop"].PrivateColumns)
	}
}

func TestTheGroupsKnowUsualNames(t *testing.T) {
	isSecret, isPersonal := PrivateColumns{Secret}.Matcher(), PrivateColumns{Personal}.Matcher()
	for _, name := range []string{
		"password", "PasswordHash", "passwordhash", "encrypted_password", "APIKey", "userAPIKey", "refresh_token", "accesstoken", "otp_secret",
		"most_common_vals",
	} {
		require.True(t, isSecret(name), name)
	}
	for _, name := range []string{"Email", "billing_email", "phone2", "Date of birth", "last_sign_in_ip"} {
		require.True(t, isPersonal(name) && !isSecret(name), name)
	}
	for _, name := range []string{"has_email", "password_changed_at", "token_count", "input_tokens", "secretary", "name", "note", "zip"} {
		require.False(t, isPersonal(name) || isSecret(name), name)
	}
}
