//! Each partition's replicas, by broker.

use partition_lab_core::format::format_compact;
use partition_lab_core::kafka::{BrokerState, ReplicaSet};
use yew::{Html, html};

use super::{Scene, render_panel};

const MAX_ROWS: usize = 12;

pub(super) fn render_brokers(scene: &Scene) -> Option<Html> {
    let (cluster, topic) = (scene.world.cluster().replication()?, &scene.world.topics()[scene.focus.topic]);
    let is_narrow = cluster.brokers.len() > 4;
    let render_header = |(index, state): (usize, &BrokerState)| {
        let (class, note) = match state {
            BrokerState::Up => ("", "up"),
            BrokerState::Stalled => ("pl-bad", "stalled"),
            BrokerState::Down => ("pl-bad", "down"),
        };
        let name = format!("{}{}", if is_narrow { "B" } else { "Broker " }, index + 1);
        html! { <th>{ name }<small {class}>{ note }</small></th> }
    };
    let render_replica = |set: &ReplicaSet, broker: usize| {
        let Some(replica) = set.replicas.iter().find(|replica| replica.broker == broker) else {
            return html! { <td /> };
        };
        let (class, role) = match cluster.brokers[broker] {
            BrokerState::Down => ("pl-copy pl-dead", "down"),
            _ if set.leader == Some(broker) => ("pl-copy pl-leader", "leader"),
            _ if replica.in_sync => ("pl-copy", "in sync"),
            _ => ("pl-copy pl-behind", "behind"),
        };
        html! { <td {class}><b>{ format_compact(replica.end.0 + replica.diverged) }</b><small>{ role }</small></td> }
    };
    let render_row = |(partition, &log): (usize, _)| {
        let set = cluster.replicas(log);
        html! {
            <tr>
                <th scope="row">{ format!("P{partition}") }</th>
                { for (0..cluster.brokers.len()).map(|broker| render_replica(set, broker)) }
                if set.leader.is_some() { <td>{ format_compact(set.high_watermark.0) }</td> } else { <td class="pl-bad">{ "offline" }</td> }
            </tr>
        }
    };
    let headers = cluster.brokers.iter().enumerate().map(render_header);
    let table = html! {
        <table class={if is_narrow { "pl-brokers pl-narrow" } else { "pl-brokers" }}>
            <thead><tr><th><span class="pl-hidden">{ "Partition" }</span></th>{ for headers }<th>{ "Readable" }</th></tr></thead>
            <tbody>{ for topic.logs.iter().enumerate().take(MAX_ROWS).map(render_row) }</tbody>
        </table>
    };
    let subset = (topic.logs.len() > MAX_ROWS).then(|| format!(", for the first {MAX_ROWS} partitions"));
    Some(render_panel(&format!("Records in each broker’s copy{}", subset.unwrap_or_default()), Some("kafka"), table))
}
