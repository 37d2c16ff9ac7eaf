package dev.tailrace.console.compares;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.FaultException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypedKeysTest {
    @Test
    void eachKeyIsPassedOnExactlyAsTyped() {
        String exact = "{\"n\": 0.10000000000000000000000000010}";
        String braces = "{\"a\":\"}{ \\\" 😀\",\n \"b\":[1]}";

        assertThat(TypedKeys.in(exact + "\n[" + braces + ", {\"id\":2}]")).containsExactly(exact, braces, "{\"id\":2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"secret", "\"secret\"", "{\"id\": secret}", "{\"id\": \"secret\"", "[{\"id\": \"secret\"}"})
    void whatIsNoKeyIsRefusedByItsLineAlone(String second) {
        assertThatThrownBy(() -> TypedKeys.in("{\"id\": 1}\n" + second))
                .isInstanceOf(FaultException.class)
                .hasMessageContaining("Line 2 is not a key")
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \n", "[]"})
    void noKeyIsNotTakenForAllKeys(String typed) {
        assertThatThrownBy(() -> TypedKeys.in(typed)).hasMessageContaining("No key is given");
    }
}
