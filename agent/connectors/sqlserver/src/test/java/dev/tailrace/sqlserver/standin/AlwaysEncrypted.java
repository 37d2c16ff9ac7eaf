package dev.tailrace.sqlserver.standin;

import com.microsoft.sqlserver.jdbc.SQLServerColumnEncryptionJavaKeyStoreProvider;
import dev.tailrace.sqlserver.conversions.Declarations;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.standin.tds.Answer;
import dev.tailrace.sqlserver.standin.tds.ServerException;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A stand-in's one column encryption key, and the columns under it. The driver is told of them, and does the encrypting itself. */
public final class AlwaysEncrypted {
    public static final String KEY = "column_key";

    private static final String ALIAS = "master";
    private static final String STORE_PASSWORD = "the store's password";
    private static final String ALGORITHM = "AEAD_AES_256_CBC_HMAC_SHA_256";
    private static final Pattern INSERT = Pattern.compile("INSERT INTO \\S+ \\((.*?)\\) VALUES (.*)");
    private static final Pattern PARAMETER = Pattern.compile("@P\\d+");

    private final StandInDatabase database;
    private final Path folder;
    private final byte[] key = new byte[32];
    private final byte[] encryptedKey;

    /** Their plain types, by their quoted names. */
    private final Map<String, String> columns = new ConcurrentHashMap<>();

    /** Writes the master key's store, and its password, into a folder. */
    public AlwaysEncrypted(StandInDatabase database, Path folder)
            throws GeneralSecurityException, IOException, SQLException {
        this.database = database;
        this.folder = folder;
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair pair = generator.generateKeyPair();
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(
                ALIAS, pair.getPrivate(), STORE_PASSWORD.toCharArray(), new X509Certificate[] {certificate(pair)});
        try (OutputStream out = Files.newOutputStream(folder.resolve("keys.p12"))) {
            store.store(out, STORE_PASSWORD.toCharArray());
        }
        Files.writeString(folder.resolve("password"), STORE_PASSWORD + "\n");
        new SecureRandom().nextBytes(key);
        encryptedKey = new SQLServerColumnEncryptionJavaKeyStoreProvider(
                        folder.resolve("keys.p12").toString(), STORE_PASSWORD.toCharArray())
                .encryptColumnEncryptionKey(ALIAS, "RSA_OAEP", key);
        database.inH2("INSERT INTO sys.column_encryption_keys VALUES (1, ?)", KEY);
        database.inH2("INSERT INTO sys.column_encryption_key_values VALUES (1, ?)", (Object) encryptedKey);
        database.encryption = this;
    }

    /** The database, by a connection that has the master key. */
    public SqlServerDatabase withKeys() {
        return database.database()
                .with("key-store", folder.resolve("keys.p12").toString())
                .with("key-store-password-file", folder.resolve("password").toString());
    }

    public String encryptedKey() {
        return HexFormat.of().formatHex(encryptedKey);
    }

    /** Has the catalog show a column of bytes as one of a type, deterministically encrypted. */
    public void encrypt(String table, String column, String declaration) {
        ColumnType type = Declarations.of(declaration);
        long size = type.extent().size();
        database.inH2(
                """
                UPDATE sys.columns SET system_type_id = ?, max_length = ?, precision = ?, scale = ?, collation_name = ?, column_encryption_key_id = 1,
                  encryption_type = 1, encryption_type_desc = 'DETERMINISTIC', encryption_algorithm_name = ? WHERE object_id = ? AND name = ?""",
                type.id(),
                size > 0 && declaration.startsWith("n") ? 2 * size : size,
                size,
                type.extent().scale(),
                Declarations.isText(type) ? "Latin1_General_BIN2" : null,
                ALGORITHM,
                database.views.table(table).id(),
                column);
        columns.put(Functions.quoteName(column), declaration);
    }

    /** A cell is a version, a tag of 32 bytes, a vector of 16, and AES in CBC mode under a key that is derived from the column's. */
    public byte[] decrypt(byte[] cell) throws GeneralSecurityException {
        Mac derivation = Mac.getInstance("HmacSHA256");
        derivation.init(new SecretKeySpec(key, "HmacSHA256"));
        String purpose =
                "Microsoft SQL Server cell encryption key with encryption algorithm:AEAD_AES_256_CBC_HMAC_SHA256 and key length:256";
        Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
        cipher.init(
                Cipher.DECRYPT_MODE,
                new SecretKeySpec(derivation.doFinal(purpose.getBytes(StandardCharsets.UTF_16LE)), "AES"),
                new IvParameterSpec(cell, 33, 16));
        return cipher.doFinal(cell, 49, cell.length - 49);
    }

    /** The two results of {@code sp_describe_parameter_encryption}. A parameter must have its column's type, though a string's may be shorter. */
    List<Answer> describe(String sql, String declarations) {
        Matcher insert = INSERT.matcher(sql);
        List<String> inserted = insert.matches() ? List.of(insert.group(1).split(", ", -1)) : null;
        List<List<Object>> parameters = new ArrayList<>();
        for (MatchResult parameter : PARAMETER.matcher(sql).results().toList()) {
            String name = parameter.group();
            String column = inserted != null
                    ? inserted.get(parameters.size())
                    : sql.substring(0, parameter.start()).replaceFirst("(?s).*(\\[\\w+]) = +$", "$1");
            String type = columns.get(column);
            if (type != null
                    && !Pattern.compile(name + " "
                                    + Pattern.quote(type.replaceFirst("(n?)(?:var)?char\\(.*", "$1varchar(")
                                            .replaceFirst("(?:var)?binary\\(.*", "varbinary("))
                                    + "(?<=\\(|(?=,|$))")
                            .matcher(declarations)
                            .find()) {
                throw new ServerException(206, "Operand type clash: " + declarations + " for " + type);
            }
            parameters.add(List.of(parameters.size() + 1, name, 2, type == null ? 0 : 1, type == null ? 0 : 1, 1));
        }
        return List.of(
                Answer.row(1, 5, 1, 1, new byte[8], encryptedKey, "MSSQL_JAVA_KEYSTORE", ALIAS, "RSA_OAEP"),
                Answer.of(6, parameters));
    }

    private static X509Certificate certificate(KeyPair pair) throws GeneralSecurityException {
        X500Name name = new X500Name("CN=" + ALIAS);
        Date now = Date.from(Instant.now());
        try {
            return new JcaX509CertificateConverter()
                    .getCertificate(
                            new JcaX509v3CertificateBuilder(name, BigInteger.ONE, now, now, name, pair.getPublic())
                                    .build(new JcaContentSignerBuilder("SHA256withRSA").build(pair.getPrivate())));
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException(e);
        }
    }
}
