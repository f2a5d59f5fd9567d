public class Account {
    private int balance;

    public void deposit(int amount) {
        balance = amount;
    }

    public void withdraw(int amount) {
        if (amount > balance) {
            throw new IllegalArgumentException("not enough money");
        }
        balance -= amount;
    }

    public int balance() {
        return balance;
    }
}
