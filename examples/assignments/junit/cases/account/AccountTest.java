import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class AccountTest {
    private final Account account = new Account();

    @Test
    void depositsAddUp() {
        account.deposit(5);
        account.deposit(7);
        assertEquals(12, account.balance(), "the balance after two deposits");
    }

    @Test
    void refusesAnOverdraft() {
        assertThrows(IllegalArgumentException.class, () -> account.withdraw(1));
    }
}
