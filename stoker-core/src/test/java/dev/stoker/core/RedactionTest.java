package dev.stoker.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In the inputs, {@code hunter2} is the secret and all else must be kept. */
class RedactionTest {
  private static final String SECRET = "hunter2";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://app:hunter2@db/shop",
        "redis://:hunter2@cache",
        "ValueError: postgresql://app:hunter2...",
        "jdbc:oracle:thin:scott/hunter2@db.invalid:1521/x",
        "jdbc:oracle:oci:scott/hunter2@//db.invalid/x",
        "jdbc:sqlserver://db;user=app;password=hunter2;ssl=true",
        "jdbc:mysql://db/shop?password=hunter2&ssl=true",
        "Server=db;PWD=hunter2;",
        "spark.hadoop.fs.s3a.secret.key=hunter2",
        "spark.sql.catalog.c.credential=hunter2",
        "spark.myapp.pwd = hunter2",
        "fs.azure.account.key.store.dfs.core.windows.net=hunter2",
        "AWS_SECRET_ACCESS_KEY: hunter2",
        "PGPASSWORD=hunter2 psql",
        "DB_PASS=hunter2",
        "sqoop --password hunter2 --table a",
        "{\"password\":\"hunter2\"}",
        "{\\\"password\\\":\\\"hunter2\\\"}",
        "{\"password\":\n  \"hunter2\"}",
        "Map(password -> hunter2)",
        "Array((spark.db.password,hunter2))",
        "https://store/a?sv=1&sig=hunter2",
        "<argLine>-Xmx1g -Ddb.password=hunter2</argLine></configuration>",
        "jvmArgs '-Ddb.password=hunter2', '-Xmx1g'",
        "javaOptions ++= Seq(\"-Ddb.password=hunter2\", \"-Xmx1g\")",
        "<db.password>hunter2</db.password> <a>b</a>",
        "<password><![CDATA[hunter2]]></password>",
        "<name>fs.s3a.secret.key</name>\n  <value>hunter2</value>",
        "<property name=\"password\" value=\"hunter2\"/>",
        "OPTIONS (user 'app', password 'hunter2')",
        "CREATE USER app IDENTIFIED BY 'hunter2'",
        "E   Can't run reader.option('password', 'hunter2').load()",
        ">   conf[\"password\"] = \"hunter2\"",
        "val password: String = \"hunter2\"",
        "source.setPassword(\"hunter2\");",
        "-----BEGIN PRIVATE KEY-----\nhunter2\nhunter2\n-----END PRIVATE KEY-----"
      })
  void masksOnlyTheSecretInText(String text) {
    String expected = text.replace(SECRET, Redaction.MASK);

    assertThat(Redaction.clean(text)).isEqualTo(expected);
    assertThat(Redaction.clean(expected)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://app:p@hunter2@db/shop",
        "jdbc:oracle:thin:scott/\"a@hunter2\"@db",
        "jdbc:sqlserver://db;password={a;hunter2};ssl=true",
        "{'api_key': 'two words hunter2'}",
        "Authorization: Basic hunter2hunter2",
        "pass\u001b[1mword=hunter2",
        "pushed with ghp_hunter2hunter2hunter2"
      })
  void masksTheWholeOfALongerSecret(String text) {
    assertThat(Redaction.clean(text)).doesNotContain(SECRET).contains(Redaction.MASK);
    assertThat(Redaction.clean(Redaction.clean(text))).isEqualTo(Redaction.clean(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "test_tokens.py::TestToken::test_password",
        "test_secret.py:12: in test_token",
        "at shop.Tokenizer.split(Tokenizer.java:7)",
        "InvalidTokenException: expired",
        "http://localhost:4040/jobs",
        "tokenizer=bert max_tokens=12 token_count: 3",
        "fs.s3a.aws.credentials.provider=org.example.Provider",
        "<argLine>-Ddb.password=${env.DB_PASSWORD}</argLine>",
        "token = next(tokens)",
        "columns: ['password', 'email']",
        "url + \"?password=\" + password",
        "Setting spark.myapp.pwd was left for later tests."
      })
  void keepsTextWithoutSecrets(String text) {
    assertThat(Redaction.clean(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "reader.option('url', url).option('password', 'hunter2').table('orders')",
        "options = {'user': 'app', 'password':\n    'hunter2'}\nname = 'a'",
        "options = {\n  'password':  # for CI\n\n    'hunter2',\n  'user': 'app',\n}",
        "password = (\n  'hunter2'\n  'hunter2'\n)\nname = 'a'",
        "password: str = \\\n  r'hunter2'",
        "private_key = '''\nhunter2\nhunter2\n'''",
        "connect(user='app', pwd=b'hunter2', host='db')",
        "os.environ['AWS_SECRET_ACCESS_KEY'] = 'hunter2'",
        "password = os.getenv('DB_LOGIN', 'hunter2')",
        "conf.set(key='spark.db.token', value='hunter2')",
        "conf.setAll([('a', 'b'), ('spark.c.credential', 'hunter2')])",
        "run(['sqoop', '--password', 'hunter2', '--table', 'a'])",
        "login = 'hunter2'\nreader.option('password', login)",
        "assert conf.get('spark.pwd') == 'hunter2'",
        "set_password('hunter2')\nassertEqual('hunter2', stored)",
        "read.jdbc('jdbc:oracle:thin:scott/hunter2@db', 'stock')",
        "sql('''CREATE TABLE t USING jdbc OPTIONS (\n  password \"hunter2\")''')",
        "@pytest.mark.parametrize('password,user', [('hunter2', 'hunter2')])\ndef test(a='b'): 1",
        "@pytest.mark.parametrize(['a', 'token'], [pytest.param(1, 'hunter2')])",
        "half = size // 2  # token=hunter2"
      })
  void masksOnlyTheSecretInPython(String source) {
    assertMasksOnlyTheSecret("a.py", source);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".config(\"fs.s3a.secret.key\",\n  // for CI\n  \"hunter2\").config(\"a\", \"b\")",
        "val accessKey: Option[String] =\n  Some(\"hunter2\")\nval name = \"a\"",
        "Map(\"user\" -> \"app\", \"password\" ->\n \"hunter2\", \"a\" -> \"b\")",
        "Map.of(\"user\", \"app\", \"password\", \"hunter2\", \"a\", \"b\")",
        "String apiKey = \"hunter2\"\n    + \"hunter2\"; String name = \"a\";",
        "char quote = '\"'; properties.put(PASSWORD_KEY, \"hunter2\");",
        "df.select('a).option(\"pwd\", s\"hunter2\")",
        "val path = \"\"\"C:\\\"\"\"; val token = \"hunter2\"",
        "DriverManager.getConnection(url, \"app\", \"hunter2\")",
        "new BasicAWSCredentials(\"hunter2\", \"hunter2\")",
        "@CsvSource({\"hunter2\"})\n@Timeout(9)\nvoid connects(String password) { f(\"a\"); }",
        "/* password=hunter2 */"
      })
  void masksOnlyTheSecretInScalaAndJava(String source) {
    assertMasksOnlyTheSecret("A.scala", source);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "token = next(tokens)\nname = 'a'",
        "tokenizer = Tokenizer(inputCol='text', outputCol='tokens')",
        "df.select('token', 'count').withColumnRenamed('password', 'hash')",
        "columns = ['user', 'password', 'email']",
        "password = os.environ['DB_PASSWORD']",
        "token = dbutils.secrets.get('scope')",
        "reader.option('password', password).option('dbtable', 'orders')",
        "def connect(password: str, table='orders'):\n  return 'a'",
        "if token:\n  name = 'a'",
        "url = f'jdbc:mysql://app:{password}@db?password={password}'",
        "print('Wrong password', 'try again')",
        "password_file = '/run/secrets/db'",
        "credentials = spark.read.csv('logins.csv')",
        "@pytest.mark.parametrize('user', ['reader'])"
      })
  void keepsOrdinaryCode(String source) {
    assertThat(Redaction.redactFileContent("a.py", source)).isEqualTo(source);
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark.myapp.pwd", "spark.sql.catalog.c.credential", "a.token.file"})
  void masksASettingByItsKey(String key) {
    assertThat(Redaction.setting(key, SECRET)).isEqualTo(Redaction.MASK);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\u001b[31mb", "a\u0007\rb", "a\u009bb", "a\u202eb"})
  void removesControlCodes(String text) {
    assertThat(Redaction.clean(text)).isEqualTo("ab");
  }

  @Test
  void keepsTheLineCountOfRandomInput() {
    List<String> fragments =
        List.of(
            "password|=|:|,|\"|'|\"\"\"|\\|\n| |(|)|[|]|{|}|#|/*|<|>|</|://|@|x|1234|->|parametrize"
                .split("\\|"));
    Random random = new Random(1);
    for (int iteration = 0; iteration < 3000; iteration++) {
      StringBuilder input = new StringBuilder();
      random.ints(20, 0, fragments.size()).mapToObj(fragments::get).forEach(input::append);
      for (String fileName : List.of("a.py", "A.scala", "a.log")) {
        assertThat(Redaction.redactFileContent(fileName, input.toString()).split("\n", -1))
            .as("%s: %s", fileName, input)
            .hasSameSizeAs(input.toString().split("\n", -1));
      }
    }
  }

  /** A quadratic algorithm needs minutes for these 300,000 characters. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a",
        "(",
        "\"",
        "password",
        "password=",
        "password=a\"",
        "password = f(",
        "password ",
        "password>",
        "password:\\\"",
        "/*",
        "://a:",
        "oracle:thin:a/"
      })
  void takesLinearTime(String fragment) {
    String input = fragment.repeat(300_000 / fragment.length());

    for (String fileName : List.of("A.java", "a.log")) {
      assertTimeoutPreemptively(
          Duration.ofSeconds(60), () -> Redaction.redactFileContent(fileName, input));
    }
  }

  @Test
  void fingerprintTextIsThatOfVersion1Baselines() {
    assertThat(
            FingerprintTextNormalizer.normalize(
                "token = f(\"a?password=x\").option(\"pwd\", \"y\")"))
        .isEqualTo("token = *********(redacted), \"y\")");
  }

  private static void assertMasksOnlyTheSecret(String fileName, String source) {
    String expected = source.replace(SECRET, Redaction.MASK);

    assertThat(Redaction.redactFileContent(fileName, source)).isEqualTo(expected);
    assertThat(Redaction.redactFileContent(fileName, expected)).isEqualTo(expected);
  }
}
