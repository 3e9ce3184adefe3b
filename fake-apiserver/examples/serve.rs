//! Serves until it is killed: `serve --kubeconfig FILE [--kubernetes 1.34] [--controllers]`.

use fake_apiserver::Server;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let option = |name: &str| arguments.iter().skip_while(|argument| *argument != name).nth(1);
    let kubeconfig =
        option("--kubeconfig").ok_or("usage: serve --kubeconfig FILE [--kubernetes 1.34] [--controllers]")?;

    let builder =
        option("--kubernetes").into_iter().fold(Server::builder(), |builder, release| builder.kubernetes(release));
    let listener =
        builder.controllers(arguments.iter().any(|argument| argument == "--controllers")).start()?.listen(0)?;
    listener.write_kubeconfig(kubeconfig)?;
    loop {
        std::thread::park();
    }
}
