package cauril.webhooks.demo.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/// A refund whose amount has been added to its order.
@Entity
@Table(name = "shop_refund")
@SuppressWarnings("UnusedVariable") // JPA reads the fields.
public class Refund {
    @Id
    private String id;

    protected Refund() {}

    Refund(String id) {
        this.id = id;
    }
}
