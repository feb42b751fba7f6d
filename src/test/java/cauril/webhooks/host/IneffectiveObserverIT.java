package cauril.webhooks.host;

import static cauril.webhooks.host.HostWars.createWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.host.app.AsynchronousEjb;
import cauril.webhooks.host.app.IneffectiveObservers;
import cauril.webhooks.host.app.InheritingEjb;
import org.junit.jupiter.api.Test;

class IneffectiveObserverIT extends HostTestBase {
    @Test
    void everyIneffectiveObserverIsReportedWithItsFix() {
        String managedBean = IneffectiveObservers.ManagedBean.class.getName();

        String log = deployExpectingFailure(
                createWar().addClasses(IneffectiveObservers.class, AsynchronousEjb.class, InheritingEjb.class));

        assertThat(log)
                .contains(
                        managedBean
                                + ".onQualified would never be called, because no event has the qualifier @Unfired. Remove",
                        managedBean + ".onQualifiedGeneric would never be called",
                        managedBean + ".onUnrelatedType would never be called",
                        managedBean + ".onOtherTopic would never be called",
                        managedBean + ".onConditional uses notifyObserver = IF_EXISTS",
                        "Remove IF_EXISTS",
                        managedBean + ".onAsynchronous is @Asynchronous",
                        AsynchronousEjb.class.getName() + ".onPayment is @Asynchronous",
                        InheritingEjb.class.getName() + ".onInheritedPayment is @Asynchronous",
                        "Remove @Asynchronous",
                        IneffectiveObservers.SessionBean.class.getName()
                                + ".onPayment would never be called, because @SessionScoped")
                .doesNotContain("acceptQualified", "acceptOtherType", "acceptStatic");
    }
}
