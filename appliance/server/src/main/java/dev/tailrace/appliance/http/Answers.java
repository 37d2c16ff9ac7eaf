package dev.tailrace.appliance.http;

import dev.tailrace.api.Attachment;
import dev.tailrace.api.Json;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCatalogue;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.faults.RequestFault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.faults.TargetFault;
import dev.tailrace.api.faults.UserFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletionException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes results and faults. */
final class Answers {
    private static final Logger LOG = LoggerFactory.getLogger(Answers.class);

    private Answers() {}

    static void send(Response response, Object body, Callback callback) {
        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, "application/json")
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("X-Content-Type-Options", "nosniff");
        try {
            if (body instanceof Attachment file) {
                response.getHeaders()
                        .put(HttpHeader.CONTENT_TYPE, file.mediaType())
                        .put(HttpHeader.CONTENT_LENGTH, file.bytes());
                Content.copy(Content.Source.from(file.open()), response, callback);
            } else {
                response.write(true, ByteBuffer.wrap(Json.MAPPER.writeValueAsBytes(body)), callback);
            }
        } catch (IOException | RuntimeException e) {
            callback.failed(e);
        }
    }

    static void refuse(Response response, Throwable failure, Callback callback) {
        Fault fault = faultOf(failure);
        int status = status(fault);
        response.setStatus(status);
        if (status == HttpStatus.UNAUTHORIZED_401) {
            // The JDK's client throws on a 401 without it.
            response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
        } else if (status == HttpStatus.TOO_MANY_REQUESTS_429) {
            response.getHeaders().put(HttpHeader.RETRY_AFTER, fault.is(RequestFault.TOO_MANY_REQUESTS) ? 1 : 60);
        }
        send(response, fault, callback);
    }

    /** Answers what Jetty refuses by itself, such as an ambiguous path or an overlong header. */
    static boolean refuseForJetty(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        if (status == HttpStatus.URI_TOO_LONG_414 || status == HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431) {
            Fault tooLong = ApplianceFault.REQUEST_TOO_LARGE.fault(
                    "The request's path and headers are larger than " + (HttpsServer.HEAD_BYTES >> 10) + " KiB.",
                    "Send fewer or shorter headers.");
            send(response, tooLong, callback);
            return true;
        }
        ApplianceFault kind = status == HttpStatus.INTERNAL_SERVER_ERROR_500
                ? ApplianceFault.APPLIANCE_ERROR
                : ApplianceFault.REQUEST_MALFORMED;
        send(response, kind.fault("The request was refused: " + HttpStatus.getMessage(status) + "."), callback);
        return true;
    }

    private static Fault faultOf(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof FaultException refusal) {
            return refusal.fault();
        }
        LOG.error("A request failed.", cause);
        return ApplianceFault.APPLIANCE_ERROR.fault("The appliance could not answer.");
    }

    private static int status(Fault fault) {
        if (fault.is(BrokerFault.BROKER_REVOKED)) {
            return HttpStatus.FORBIDDEN_403;
        }
        if (fault.is(TableFault.TARGET_TABLE_IN_USE)
                || fault.is(TableFault.TARGET_TABLE_TAKEN)
                || fault.is(RuleFault.NAMES_CHANGE_WHILE_RUNNING)) {
            return HttpStatus.CONFLICT_409;
        }
        FaultCode kind = FaultCatalogue.find(fault.code()).orElse(null);
        if (kind == ReverseFault.NOT_REVERSIBLE || kind == ReverseFault.REVERSE_MISMATCH) {
            return HttpStatus.BAD_REQUEST_400;
        }
        if (kind instanceof TargetFault
                || kind instanceof StandbyFault
                || kind instanceof ReverseFault
                || kind == RelayFault.RELAY_ADDRESS_MISSING) {
            return HttpStatus.CONFLICT_409;
        }
        if (kind instanceof UserFault user) {
            return switch (user) {
                case ROLE_TOO_LOW, PASSWORD_TEMPORARY -> HttpStatus.FORBIDDEN_403;
                case PASSWORD_REFUSED, EMAIL_INVALID, PASSWORD_NEEDED_AGAIN -> HttpStatus.BAD_REQUEST_400;
                case NAME_TAKEN, LAST_ADMIN -> HttpStatus.CONFLICT_409;
            };
        }
        if (kind instanceof OperationsFault operations) {
            return switch (operations) {
                case VERSION_REFUSED -> HttpStatus.FORBIDDEN_403;
                case CHANNEL_INVALID -> HttpStatus.BAD_REQUEST_400;
                case DELIVERY_FAILED -> HttpStatus.BAD_GATEWAY_502;
                case TOO_SOON -> HttpStatus.TOO_MANY_REQUESTS_429;
                case NO_RAW_LOG, MEMBER_SILENT, CERTIFICATE_EXPIRING, SPOOL_FILLING -> HttpStatus.CONFLICT_409;
            };
        }
        if (kind instanceof RequestFault limit) {
            return switch (limit) {
                case TOO_MANY_REQUESTS -> HttpStatus.TOO_MANY_REQUESTS_429;
                case TOO_MANY_ENTRIES -> HttpStatus.PAYLOAD_TOO_LARGE_413;
            };
        }
        return kind instanceof ApplianceFault own ? status(own) : HttpStatus.UNPROCESSABLE_ENTITY_422;
    }

    private static int status(ApplianceFault kind) {
        return switch (kind) {
            case REQUEST_MALFORMED, CONFIGURATION_INVALID -> HttpStatus.BAD_REQUEST_400;
            case NOT_SIGNED_IN, SIGN_IN_REFUSED -> HttpStatus.UNAUTHORIZED_401;
            case AGENT_CERTIFICATE_MISSING, AGENT_NOT_APPROVED, AGENT_REVOKED, JOIN_CODE_REFUSED ->
                HttpStatus.FORBIDDEN_403;
            case NOT_FOUND, ROUTE_UNKNOWN -> HttpStatus.NOT_FOUND_404;
            case METHOD_NOT_ALLOWED -> HttpStatus.METHOD_NOT_ALLOWED_405;
            case AGENT_NAME_TAKEN,
                    AGENT_NOT_JOINED,
                    AGENT_NOT_CHOSEN,
                    AGENT_OFFLINE,
                    AGENT_INTERRUPTED,
                    STILL_IN_USE,
                    PIPELINE_HOLDS_LOAD,
                    PIPELINE_NOT_RUNNING,
                    PIPELINE_NOT_PAUSED,
                    CHANGE_NOT_CONFIRMED,
                    SOURCE_CHANGED,
                    SOURCE_HOLD_LEFT,
                    MOVED_WITHOUT_SPOOL,
                    PIPELINE_ARCHIVED,
                    PIPELINE_CHANGED -> HttpStatus.CONFLICT_409;
            case REQUEST_TOO_LARGE -> HttpStatus.PAYLOAD_TOO_LARGE_413;
            case TOO_MANY_SIGN_INS -> HttpStatus.TOO_MANY_REQUESTS_429;
            case APPLIANCE_BUSY -> HttpStatus.SERVICE_UNAVAILABLE_503;
            case AGENT_TIMED_OUT -> HttpStatus.GATEWAY_TIMEOUT_504;
            case APPLIANCE_SETTING_INVALID,
                    APPLIANCE_FOLDER_NOT_EMPTY,
                    APPLIANCE_FOLDER_IN_USE,
                    APPLIANCE_FOLDER_UNUSABLE,
                    APPLIANCE_CANNOT_LISTEN,
                    APPLIANCE_ERROR -> HttpStatus.INTERNAL_SERVER_ERROR_500;
        };
    }
}
