package dev.tailrace.client;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/** The key with which an agent or a broker proves who it is, and its certificate, which may be renewed while it is in use. */
public final class Credentials {
    private static final String ALIAS = "self";

    private final PrivateKey key;
    private volatile X509Certificate certificate;

    public Credentials(PrivateKey key, X509Certificate certificate) {
        this.key = key;
        this.certificate = certificate;
    }

    /** Connections that are made from now on show it. */
    public void renew(X509Certificate next) {
        certificate = next;
    }

    public KeyManager[] keys() {
        return new KeyManager[] {new OnlyKey()};
    }

    private final class OnlyKey implements X509KeyManager {
        @Override
        public @Nullable String chooseClientAlias(String[] kinds, Principal[] issuers, Socket socket) {
            return List.of(kinds).contains(key.getAlgorithm()) ? ALIAS : null;
        }

        @Override
        public @Nullable String chooseServerAlias(String kind, Principal[] issuers, Socket socket) {
            return chooseClientAlias(new String[] {kind}, issuers, socket);
        }

        @Override
        public String[] getClientAliases(String kind, Principal[] issuers) {
            return new String[] {ALIAS};
        }

        @Override
        public String[] getServerAliases(String kind, Principal[] issuers) {
            return new String[] {ALIAS};
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return new X509Certificate[] {certificate};
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return key;
        }
    }
}
