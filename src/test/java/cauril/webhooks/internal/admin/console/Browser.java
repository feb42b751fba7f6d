package cauril.webhooks.internal.admin.console;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;

import cauril.webhooks.fixture.Unchecked;
import cauril.webhooks.internal.admin.AdminClient;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/// Headless Chromium, authenticated to the console at `consoleUri`.
final class Browser implements AutoCloseable {
    /// @param languages the value of `Accept-Language`
    /// @param colorScheme `light` or `dark`
    /// @param width the viewport width in CSS pixels
    /// @param fontSize the browser's default font size in pixels
    record Profile(String languages, String colorScheme, int width, int fontSize) {
        static final Profile DEFAULT = new Profile("en", "light", 1280, 16);
        static final Profile PHONE = new Profile("es", "light", 360, 16);
        static final Profile LARGE_TEXT = new Profile("es", "light", 360, 32);

        int getHeight() {
            return width < 600 ? 640 : 800;
        }
    }

    private static final int LATENCY_MILLIS = 300;
    private static final int DOUBLE_CLICK_INTERVAL_MILLIS = 200;
    private static final int MAX_TAB_STOPS = 100;

    private final ChromeDriver driver;
    private final URI consoleUri;
    private String authorization = AdminClient.createBasicAuthorization("ana", AdminClient.PASSWORD);

    Browser(URI consoleUri) {
        this.consoleUri = consoleUri;
        ChromeOptions options = new ChromeOptions()
                .setBinary(findExecutable("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--hide-scrollbars");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(findExecutable("chromedriver"))
                        .build(),
                options);
        initializeTab();
    }

    void applyProfile(Profile profile) {
        Map<String, String> headers = Map.of("Authorization", authorization, "Accept-Language", profile.languages());
        driver.executeCdpCommand("Network.setExtraHTTPHeaders", Map.of("headers", headers));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", profile.colorScheme()))));

        int height = profile.getHeight();
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", profile.width(), "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    void openPage(String path) {
        driver.get(consoleUri + path);
    }

    /// Runs `steps` in a second tab that is authenticated as another user. The first tab keeps its page.
    void runAsUser(String userName, String password, Runnable steps) {
        String firstTab = driver.getWindowHandle();
        String firstAuthorization = authorization;
        driver.switchTo().newWindow(WindowType.TAB);
        try {
            authorization = AdminClient.createBasicAuthorization(userName, password);
            initializeTab();
            steps.run();
        } finally {
            driver.close();
            driver.switchTo().window(firstTab);
            authorization = firstAuthorization;
        }
    }

    /// A page from the back/forward cache reloads itself, so this waits for a page that was not open before.
    void navigateBack() {
        runAndAwaitNavigation(() -> driver.navigate().back());
    }

    /// Reloads the open page in `profile`. Its font size lasts until the next navigation.
    void reloadPage(Profile profile) {
        applyProfile(profile);
        reloadPage();
        driver.executeScript("document.documentElement.style.fontSize = arguments[0] + 'px'", profile.fontSize());
    }

    void reloadPage() {
        driver.navigate().refresh();
    }

    String getCurrentUrl() {
        return driver.getCurrentUrl();
    }

    WebElement findElement(String cssSelector) {
        return driver.findElement(By.cssSelector(cssSelector));
    }

    String getText(String cssSelector) {
        return findElement(cssSelector).getText();
    }

    List<String> getTexts(String cssSelector) {
        return driver.findElements(By.cssSelector(cssSelector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    /// Sets the value of an input whose keyboard format depends on the browser's locale.
    void setInputValue(String name, String value) {
        driver.executeScript("arguments[0].value = arguments[1]", findElement("[name=" + name + "]"), value);
    }

    /// Presses Enter on the first link or button in `<main>` with the text `label`, and waits for the next page.
    void activateControl(String label) {
        activateControl("main", label);
    }

    void activateControl(String containerSelector, String label) {
        typeAndAwaitNavigation(findControl(containerSelector, label), "");
    }

    /// Clicks twice on a slow network, so that the second request is sent before the first response arrives.
    void doubleClickWithLatency(String label) {
        WebElement button = findControl("main", label);
        setLatency(LATENCY_MILLIS);
        try {
            runAndAwaitNavigation(() -> driver.executeScript(
                    "const button = arguments[0]; button.click(); setTimeout(() => button.click(), arguments[1])",
                    button,
                    DOUBLE_CLICK_INTERVAL_MILLIS));
        } finally {
            setLatency(0);
        }
    }

    /// Uses the skip link, and returns how often Tab must then be pressed to focus the control with the text `label`.
    int countTabStops(String label) {
        new Actions(driver).sendKeys(Keys.TAB, Keys.ENTER).perform();
        for (int stopCount = 1; stopCount <= MAX_TAB_STOPS; stopCount++) {
            new Actions(driver).sendKeys(Keys.TAB).perform();
            if (driver.switchTo().activeElement().getText().equals(label)) {
                return stopCount;
            }
        }
        throw new AssertionError("Tab does not reach " + label);
    }

    void submitSearch(String text) {
        WebElement searchField = findElement("[name=q]");
        searchField.clear();
        typeAndAwaitNavigation(searchField, text);
    }

    Object evaluateScript(String expression) {
        return driver.executeScript("return " + expression);
    }

    /// Returns the script errors, failed requests and content security policy violations since the last call.
    List<String> drainLogMessages() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /// Saves the whole page.
    void saveScreenshot(String name) {
        Map<String, Object> clip = Map.of(
                "x", 0,
                "y", 0,
                "width", evaluateScript("innerWidth"),
                "height", evaluateScript("document.body.offsetHeight"),
                "scale", 1);
        Object base64 = driver.executeCdpCommand(
                        "Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", clip))
                .get("data");
        Unchecked.run(() -> Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                Base64.getDecoder().decode((String) base64)));
    }

    @Override
    public void close() {
        driver.quit();
    }

    private void initializeTab() {
        driver.executeCdpCommand("Network.enable", Map.of());
        applyProfile(Profile.DEFAULT);
    }

    private WebElement findControl(String containerSelector, String label) {
        return findElement(containerSelector)
                .findElement(By.xpath(".//*[self::a or self::button][normalize-space()='" + label + "']"));
    }

    private void setLatency(int millis) {
        driver.executeCdpCommand(
                "Network.emulateNetworkConditions",
                Map.of("offline", false, "latency", millis, "downloadThroughput", -1, "uploadThroughput", -1));
    }

    private void typeAndAwaitNavigation(WebElement element, String text) {
        runAndAwaitNavigation(() -> element.sendKeys(text + Keys.ENTER));
    }

    private void runAndAwaitNavigation(Runnable trigger) {
        evaluateScript("window.isPreviousPage = true");
        trigger.run();
        awaitWithTimeout()
                .ignoreExceptions()
                .until(() -> evaluateScript("!window.isPreviousPage && document.readyState === 'complete'")
                        .equals(true));
    }

    private static File findExecutable(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, name))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " is not on PATH"));
    }
}
